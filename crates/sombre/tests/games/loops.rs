//! Optimised loops do what plain ones would, and fail at the same turn.

use super::{Game, fails_with, prints};

#[test]
fn every_count_of_turns_and_every_step_gives_the_plain_sum() {
    let mut source = "dim a(40) : for i=0 to 40 : a(i)=i*i : next\n".to_owned();
    let mut expected = Vec::new();
    for step in [1i32, 3, -1, -2] {
        source += &format!(
            "for n=0 to 11 : sum=0 : for i=20 to 20+n*({}) step {step} : sum=sum*3+a(i+1)-a(i-1) : next : print sum;\" \";i : next\n",
            step.signum()
        );
        for turns in (0..12).map(|span| span / step.abs() + 1) {
            let sum = (0..turns).fold(0i32, |sum, turn| sum.wrapping_mul(3) + 4 * (20 + turn * step));
            expected.push(format!("{sum} {}", 20 + turns * step));
        }
    }
    assert_eq!(prints(&source), expected);
}

#[test]
fn a_loop_that_leaves_its_array_fails_at_that_element() {
    fails_with("dim a(99)\nfor i=0 to 100\na(i)=i\nnext", &["118", "game.dba:3:", "no element 100"]);
    fails_with("n=99 : dim a(n)\nfor i=50 to -5 step -1\na(i)=i\nnext", &["118", "no element -1"]);
    fails_with("dim a(9)\nfor i=0 to 8 : a(i*536870912)=1 : next", &["118", "no element 536870912"]);
    fails_with("for i=0 to 9 : a(i)=1 : next\ndim a(9)", &["118", "has not run"]);
    fails_with(
        "m=2 : make memblock m,39\nfor i=0 to 9\nwrite memblock dword m,i*4,0\nnext",
        &["5105", "position 36", "game.dba:3:"],
    );
    fails_with("make memblock 1,300\nfor i=0 to 299 : write memblock byte 1,i,i : next", &["5107", "256"]);
    fails_with("m=258\nfor i=0 to 9 : n=n+memblock byte(m,i) : next", &["5101"]);
}

#[test]
fn a_guarded_access_may_lie_outside_on_turns_that_skip_it() {
    assert_eq!(
        prints("dim a(9) : for i=0 to 9 : a(i)=i\nif i>0 then a(i)=a(i)+a(i-1)\nnext : print a(9)"),
        ["45"]
    );
}

#[test]
fn a_store_is_seen_by_the_next_turn() {
    let source = "make memblock 1,64 : write memblock byte 1,0,200
        for i=1 to 22 : write memblock byte 1,i,(memblock byte(1,i-1)+100)/2+1 : next : print memblock byte(1,3);\" \";memblock byte(1,23)";
    assert_eq!(prints(source), ["114 0"]);
}

#[test]
fn globals_changed_in_a_loop_are_seen_on_every_way_out() {
    let source =
        "global g\nfor i=1 to 9\ninc g,i\nif g>9 then goto out\nnext\nout:\nshow()\ngosub more : show()\nend
        more:\ndo\ninc g\nif g=20 then return\nloop\nfunction show()\nprint g\nendfunction";
    assert_eq!(prints(source), ["10", "20"]);
}

#[test]
fn a_call_that_shrinks_an_array_is_noticed() {
    fails_with(
        "dim a(9)\na(9)=shrink()\nend\nfunction shrink()\ndim a(1)\nendfunction 1",
        &["118", "game.dba:2:"],
    );
}

#[test]
fn a_huge_function_has_fresh_variables_on_each_call() {
    let padding = "if n<0 then inc own,2 else inc sum,n\n".repeat(1500);
    let source = format!(
        "print f$(3,\"x\");f$(0,\"y\")\nend\nfunction f$(n,s$)\n{padding}inc own,n : s$=s$+str$(own)\nif n then below$=f$(n-1,s$)\nendfunction below$+str$(sum/1500)+s$"
    );
    assert_eq!(prints(&source), ["0x32101x3212x323x30y0"]);
}

#[test]
fn a_main_program_that_is_cut_into_routines_runs_as_one() {
    let body: String =
        (0..3000).map(|label| format!("l{label}:\nif n && 1 then n=n*3+{label} else n=n/2\n")).collect();
    let step = |n: i32, label| if n & 1 != 0 { n.wrapping_mul(3).wrapping_add(label) } else { n / 2 };
    let expected = (0..3000).chain(1500..3000).chain(0..3000).fold(7, step);
    let source = format!("n=7\nfor pass=1 to 2\n{body}inc turns\nif turns=1 then goto l1500\nnext\nprint n");
    assert_eq!(Game::new(&source).run(""), [expected.to_string()]);
}

#[test]
fn a_check_is_dropped_only_where_it_cannot_fail() {
    for (source, line) in [
        ("if rnd(0) then dim a(3)\nf(1)", 4),
        ("f(1)\ndim a(3)", 4),
        ("a(1)=2\ndim a(3)", 1),
        ("goto on : dim a(3)\non: : f(1)", 4),
        ("dim a(3)\nf(3)", 5),
        ("dim a(3)\nf(2)", 6),
    ] {
        let function = "end : function f(n)\na(n)=1 : a(n)=2\ninc n : a(n)=3\nfor i=1 to 2 : a(n)=4 : inc n : next\nendfunction";
        crate::fails_with(&format!("{source}\n{function}"), &["118", &format!("game.dba:{line}:")]);
    }
}

#[test]
fn an_if_that_only_sets_integers_takes_one_arm() {
    let source = "for i=0 to 3 : printc f(i);\" \" : next\nend\nfunction f(n)\nb=7
        if n && 1 then n=b : b=n
        if n>1 then n=0 else b=n
        if b=7 then inc n\nendfunction n*10+b";
    assert_eq!(prints(source), ["0 17 17 17 "]);
}

#[test]
fn a_loop_that_only_fills_leaves_its_neighbours_and_counters_right() {
    let source = "dim a(300) : dim b(300) as byte
        for i=0 to 300 : a(i)=7 : b(i)=7 : next
        for i=10 to 200 : a(i+1)=0 : inc k,3 : twice=i*2 : next
        print i;\" \";k;\" \";twice
        for i=100 to 299 : b(i)=258 : next
        for i=0 to 300 : inc sum,a(i)*1000+b(i) : next
        print sum;\" \";a(10);a(11);a(201);a(202);b(99);b(100);b(299);b(300)";
    assert_eq!(prints(source), ["201 573 400", "771107 70077227"]);
    crate::fails_with("dim a(300)\nfor i=0 to 301 : a(i)=0 : next", &["118", "game.dba:2:"]);
}

#[test]
fn a_pointer_that_leaves_its_block_in_a_loop_fails_there() {
    let start = "a=make memory(400) : b=make memory(400)\n";
    fails_with(
        &format!("{start}for i=0 to 100 : p=a+i*4 : *p=i : next"),
        &["position 400 in a block of 400", "game.dba:2:"],
    );
    let twice =
        "for i=0 to 99 : put(a+i*4,i) : put(b+400-i*4,i) : next\nend\nfunction put(p,n)\n*p=n\nendfunction";
    fails_with(&format!("{start}{twice}"), &["position 400 in a block of 400"]);
    fails_with(
        &format!(
            "{start}for turn=1 to 20\nfor i=0 to 99 : p=a+i*4 : *p=i : next\ndelete memory a : a=a+0\nnext"
        ),
        &["game.dba:3:"],
    );
}

#[test]
fn a_loop_that_changes_an_image_s_header_sees_the_change() {
    let source = "make memblock 1,400 : write memblock dword 1,200,99
        for i=0 to memblock dword(1,200) : write memblock dword 1,i*4,60 : next : print i";
    assert_eq!(prints(source), ["61"]);
}

#[test]
fn a_value_that_fails_its_check_among_good_ones_is_the_one_reported() {
    let source = "dim v(99) : dim p(9) : make memblock 1,100 : v(37)=300 : v(38)=400
        for i=0 to 99 : write memblock byte 1,i,v(i)+1 : next";
    fails_with(source, &["5107", "301"]);
    fails_with(&source.replace("v(i)+1", "p(v(i)) && 255"), &["118", "no element 300"]);
}

#[test]
fn floats_that_fit_no_integer_give_the_lowest_in_every_lane() {
    let source = "dim f#(23) : dim n(23) : for i=0 to 23 step 4 : f#(i)=3e9 : f#(i+1)=-3e9 : f#(i+2)=sqrt(-1) : f#(i+3)=-2.75 : next
        for i=0 to 23 : n(i)=f#(i) : next : for i=0 to 23 : print n(i) : next";
    assert_eq!(prints(source), ["-2147483648", "-2147483648", "-2147483648", "-2"].repeat(6));
}

#[test]
fn two_numbers_for_one_memblock_keep_the_order_of_turns() {
    let source = "make memblock 1,400 : from=rnd(0)+1 : into=rnd(0)+1
        for i=0 to 98 : write memblock dword into,i*4+4,memblock dword(from,i*4)+1 : next : print memblock dword(1,396)";
    assert_eq!(prints(source), ["99"]);
}

#[test]
fn turns_before_a_failed_check_count_once() {
    let source = "dim n(99) : dim v(99) : dim p(9) : v(6)=10
        for i=0 to 99 : inc n(i) : v(i)=p(v(i)+n(i)*5-1)*3+n(i)*n(i) : next";
    fails_with(source, &["118", "no element 14"]);
}

#[test]
fn a_subscript_that_a_test_guards_is_not_tried_on_other_turns() {
    let source =
        "dim v(99) : dim w(99) : dim p(9) : p(3)=5 : for i=0 to 99 : v(i)=(i && 1)*100000000+3 : next
        for i=0 to 99 : u=v(i) : k=u*3+(u>>2)+(u && 9) : if u<10 then k=k+p(u)
        w(i)=k*k+u : next : print w(0)";
    assert_eq!(prints(source), ["228"]);
}

#[test]
fn a_short_loop_that_only_counts_makes_no_frame() {
    let source = "do : dot 1,1 : k=0 : while k<3 : inc sum,k : inc k : endwhile : dot 2,2 : print sum : loop";
    assert_eq!(Game::new(source).run("--frames 3"), ["3", "6", "9"]);
}
