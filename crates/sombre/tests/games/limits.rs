//! Past a limit comes a clear error, and below one memory stays in proportion.

use super::{Game, fails_with, prints};

#[test]
fn endless_recursion_is_an_error_with_a_line() {
    fails_with("n=f(1)\nend\nfunction f(n)\nr=f(n+1)+1\nendfunction r", &["108", "game.dba:4:"]);
    fails_with("again:\ngosub again\nprint 1", &["108", "game.dba:2:"]);
    assert_eq!(
        prints("print f(200000)\nend\nfunction f(n)\nif n then r=f(n-1)+1\nendfunction r"),
        ["200000"]
    );
}

#[test]
fn memory_past_the_limit_is_refused() {
    for source in [
        "dim a(2000000000)",
        "dim a(99999,99999)",
        "make memblock 1,2147483647",
        "a$=space$(2147483647)",
        "dim a() : array insert at top a(),2147483647",
    ] {
        fails_with(source, &["101", "game.dba:1:"]);
    }
}

#[test]
fn source_that_nests_too_deeply_is_refused() {
    for source in [
        format!("n={}1", "(".repeat(100_000)),
        "if 1\n".repeat(100_000),
        format!("n={}1", "-".repeat(100_000)),
    ] {
        let outcome = Game::new(&source).attempt("");
        assert!(outcome.status == 1 && outcome.errors.contains("limit of 256"), "{:.300}", outcome.errors);
    }
    assert_eq!(prints(&format!("n=1 : print n{}", "+n".repeat(9999))), ["10000"]);
}

#[test]
fn strings_and_arrays_that_come_and_go_leave_memory_flat() {
    let source = "type T n s$ endtype\nglobal kept as T : dim queue() as T
        for pass=1 to 2
          before=system smem available()
          for i=1 to 30000
            add to queue queue() : queue().s$=churn(space$(i mod 300)+\"мир\") : kept=queue()
            if array count(queue())>9 then remove from queue queue()
            select left$(kept.s$,60)+\"x\" : case \"y\" : endcase : endselect
            if upper$(kept.s$)<str$(i)+space$(70) then n=len(space$(200)+\"a\")+asc(mid$(kept.s$+\"b\",2))
          next
        next
        print before-system smem available()
        end
        function churn(s$)
          local dim own$(3) : own$(1)=s$+s$ : copy as T : copy.s$=own$(1)
          if len(s$) && 1 then exitfunction copy.s$
        endfunction own$(1)+\"!\"";
    assert_eq!(prints(source), ["0"]);
}

#[test]
fn many_things_that_each_fit_are_refused_in_sum() {
    let outcome = crate::Game::new("sync on\nfor i=1 to 2000 : get image i,0,0,640,480,1 : next i")
        .attempt("--memory 200");
    assert!(
        outcome.errors.contains("more than 200 MiB") && outcome.errors.contains("game.dba:2:"),
        "{}",
        outcome.errors
    );
}
