//! A language server for DarkBASIC Professional.

mod completion;
mod help;
mod navigation;
mod text;
mod workspace;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use sombre_compiler::{Analysis, Commands};

use crate::workspace::Workspace;

/// Gives the text of a file that is open in the editor.
pub type Edited<'a> = &'a (dyn Fn(&Path) -> Option<String> + Sync);
/// Reads and checks the source or project at a path. The analysis names each file by its path.
pub type Load<'a> = &'a dyn Fn(&Path, Edited) -> Result<Analysis>;

/// Serves an editor on standard input and output, until it leaves.
pub fn serve(commands: &Commands, load: Load) -> Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(json!({
        "textDocumentSync": 1,
        "completionProvider": { "triggerCharacters": [" ", "."] },
        "signatureHelpProvider": { "triggerCharacters": [" ", "(", ","] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "documentSymbolProvider": true,
    }))?;
    let mut workspace = Workspace::new(load);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => {
                connection.sender.send(answer(&mut workspace, commands, request).into())?
            }
            Message::Notification(notification) if notification.method == "exit" => {
                return Ok(ExitCode::FAILURE);
            }
            Message::Notification(notification) => workspace.note(&notification.method, &notification.params),
            Message::Response(_) => {}
        }
        // While the user types faster than the program is checked, only the latest text matters.
        if connection.receiver.is_empty() {
            for params in workspace.fresh_diagnostics() {
                connection
                    .sender
                    .send(Notification::new("textDocument/publishDiagnostics".to_owned(), params).into())?;
            }
        }
    }
    drop(connection);
    threads.join()?;
    Ok(ExitCode::SUCCESS)
}

fn answer(
    workspace: &mut Workspace,
    commands: &Commands,
    Request { id, method, params }: Request,
) -> Response {
    let feature: fn(&text::Cursor, &Commands, &Value) -> Result<Value, String> = match method.as_str() {
        "textDocument/completion" => |cursor, commands, _| Ok(completion::complete(cursor, commands)),
        "textDocument/signatureHelp" => |cursor, commands, _| Ok(help::signatures(cursor, commands).into()),
        "textDocument/hover" => |cursor, commands, _| Ok(help::hover(cursor, commands).into()),
        "textDocument/definition" => |cursor, _, _| Ok(navigation::definition(cursor).into()),
        "textDocument/references" => |cursor, _, params| {
            Ok(navigation::references(cursor, params["context"]["includeDeclaration"] != false))
        },
        "textDocument/rename" => |cursor, commands, params| {
            navigation::rename(cursor, commands, params["newName"].as_str().unwrap_or_default())
        },
        "textDocument/documentSymbol" => |cursor, _, _| Ok(navigation::outline(cursor)),
        _ => {
            return Response::new_err(
                id,
                ErrorCode::MethodNotFound as i32,
                format!("{method} is not supported"),
            );
        }
    };
    match workspace.cursor(&params).map_or(Ok(Value::Null), |cursor| feature(&cursor, commands, &params)) {
        Ok(result) => Response::new_ok(id, result),
        Err(reason) => Response::new_err(id, ErrorCode::RequestFailed as i32, reason),
    }
}
