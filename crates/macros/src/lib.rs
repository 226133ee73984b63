//! The attribute that turns Rust methods into DarkBASIC commands.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::punctuated::Punctuated;
use syn::{
    Attribute, Error, Expr, FnArg, ImplItem, ImplItemFn, ItemImpl, LitInt, LitStr, Pat, ReturnType, Token,
    Type,
};

/// Makes a command of every method in an `impl Machine` block, and lists them in a constant `COMMANDS`.
///
/// The doc comment is the command's help, and the method's name with spaces is its name. On a method:
/// - `#[name("mid$", …)]` gives the name, or several.
/// - `#[sizes(2, 3)]` makes a command for each value of the method's const parameter, with that at the name's end.
/// - `#[assigns]` makes a statement whose result goes to a variable after the other arguments.
/// - `#[inlined(Sqrt)]` names the `Inline` that the compiler may use instead.
/// - `#[service(Dim)]` makes it the `Service` of that name, which programs cannot call.
#[proc_macro_attribute]
pub fn commands(_: proc_macro::TokenStream, item: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let block = syn::parse_macro_input!(item as ItemImpl);
    expand(block).unwrap_or_else(Error::into_compile_error).into()
}

fn expand(mut block: ItemImpl) -> syn::Result<TokenStream> {
    let mut entries = Vec::new();
    for item in &mut block.items {
        match item {
            ImplItem::Fn(method) => entries.push(table_entries(method)?),
            other => return Err(Error::new_spanned(other, "only commands belong in this block")),
        }
    }
    Ok(quote! {
        // The original fixes each command's name and parameters.
        #[allow(clippy::too_many_arguments, clippy::wrong_self_convention)]
        #block
        pub(crate) const COMMANDS: &[crate::table::Command] = &[#(#entries)*];
    })
}

fn table_entries(method: &mut ImplItemFn) -> syn::Result<TokenStream> {
    let role = role(&mut method.attrs)?;
    let function = &method.sig.ident;
    let names = match take(&mut method.attrs, "name") {
        Some(list) => list
            .parse_args_with(Punctuated::<LitStr, Token![,]>::parse_terminated)?
            .iter()
            .map(LitStr::value)
            .collect(),
        None => vec![function.to_string().replace('_', " ")],
    };
    let forms: Vec<(String, TokenStream)> = match take(&mut method.attrs, "sizes") {
        Some(list) => {
            let sizes = list.parse_args_with(Punctuated::<LitInt, Token![,]>::parse_terminated)?;
            sizes.iter().map(|size| (format!("{}{size}", names[0]), quote!(::<#size>))).collect()
        }
        None => names.into_iter().map(|name| (name, quote!())).collect(),
    };
    let help = help(&method.attrs);
    if help.is_empty() {
        return Err(Error::new_spanned(function, "a command needs a doc comment, which is its help"));
    }
    let mutates = method.sig.receiver().is_some_and(|receiver| receiver.mutability.is_some());
    let (labels, types) = parameters(method)?;
    let slots: Vec<_> = (0..types.len()).collect();
    let values: Vec<_> = slots.iter().map(|slot| format_ident!("argument{slot}")).collect();
    let result = match &method.sig.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, result) => quote!(#result),
    };
    let entry = |(name, size): (String, TokenStream)| {
        quote! {
            crate::table::Command {
                signature: sombre_abi::Signature {
                    name: #name,
                    parameters: &[#(sombre_abi::Parameter {
                        name: #labels,
                        kind: <#types as crate::convert::Argument>::KIND,
                    }),*],
                    required: 0 #(+ <#types as crate::convert::Argument>::REQUIRED as usize)*,
                    returns: <#result as crate::convert::Outcome>::TYPE,
                    role: #role,
                    mutates: #mutates,
                    help: #help,
                },
                run: |machine, _given| {
                    #(let #values = <#types as crate::convert::Argument>::read(&machine.memory, #slots, _given);)*
                    let outcome = machine.#function #size(#(#values),*);
                    crate::convert::Outcome::store(outcome, &mut machine.memory)
                },
            },
        }
    };
    Ok(forms.into_iter().map(entry).collect())
}

fn parameters(method: &ImplItemFn) -> syn::Result<(Vec<String>, Vec<&Type>)> {
    let typed = method.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Receiver(_) => None,
        FnArg::Typed(typed) => Some(match &*typed.pat {
            Pat::Ident(name) => Ok((name.ident.to_string(), &*typed.ty)),
            other => Err(Error::new_spanned(other, "the help needs a name for each parameter")),
        }),
    });
    typed.collect()
}

fn role(attributes: &mut Vec<Attribute>) -> syn::Result<TokenStream> {
    Ok(if take(attributes, "assigns").is_some() {
        quote!(sombre_abi::Role::Assigns)
    } else if let Some(attribute) = take(attributes, "inlined") {
        let inline: Expr = attribute.parse_args()?;
        quote!(sombre_abi::Role::Inlined(sombre_abi::Inline::#inline))
    } else if let Some(attribute) = take(attributes, "service") {
        let service: Expr = attribute.parse_args()?;
        quote!(sombre_abi::Role::Service(sombre_abi::Service::#service))
    } else {
        quote!(sombre_abi::Role::Plain)
    })
}

fn take(attributes: &mut Vec<Attribute>, name: &str) -> Option<Attribute> {
    let index = attributes.iter().position(|attribute| attribute.path().is_ident(name))?;
    Some(attributes.remove(index))
}

fn help(attributes: &[Attribute]) -> String {
    let lines =
        attributes.iter().filter(|attribute| attribute.path().is_ident("doc")).filter_map(|attribute| {
            let Expr::Lit(literal) = &attribute.meta.require_name_value().ok()?.value else { return None };
            let syn::Lit::Str(line) = &literal.lit else { return None };
            let line = line.value();
            Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
        });
    lines.collect::<Vec<_>>().join("\n")
}
