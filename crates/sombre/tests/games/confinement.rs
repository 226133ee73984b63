//! A program touches only its own folder.

use super::Game;

/// A program in `game/`, beside a file and a folder that are not its own.
fn confined(source: &str) -> Game {
    let game = Game::new("")
        .with("game/main.dba", source)
        .with("secret.txt", "secret")
        .with("private/a.dba", "print 1");
    #[cfg(unix)]
    for (target, link) in
        [("../private", "game/door"), ("../secret.txt", "game/window"), ("../new.txt", "game/dangling")]
    {
        std::os::unix::fs::symlink(target, game.path(link)).unwrap();
    }
    game
}

const USES: [&str; 19] = [
    "open to read 1,@",
    "open to write 1,@",
    "make file @",
    "delete file @+\"/../secret.txt\"",
    "copy file @,\"copy\"",
    "copy file \"main.dba\",@",
    "move file \"main.dba\",@",
    "make directory @",
    "set dir @",
    "dim a(1) : save array @,a()",
    "dim a(1) : load array @,a()",
    "get image 1,0,0,4,4 : save image @+\".png\",1",
    "make object cube 1,1 : save object @+\".dbo\",1",
    "make object cube 1,1 : make mesh from object 1,1 : save mesh @+\".x\",1",
    "write byte to file @,0,0",
    "open to write 1,\"pack\" : write fileblock 1,@",
    "open to write 1,\"pack\" : write dirblock 1,@",
    "delete directory @",
    "rename file @,\"mine\"",
];

#[test]
fn no_command_reaches_outside() {
    let mut paths = vec!["\"..\\private\\a.dba\"", "get dir$()+\"\\..\\PRIVATE\\new\"", "\"C:\\a\\b\""];
    paths.extend(cfg!(unix).then_some("\"door/a.dba\""));
    for (command, path) in USES.iter().flat_map(|command| paths.iter().map(move |path| (command, path))) {
        let game = confined(&command.replace('@', path));
        let outcome = game.sombre("run game --headless");
        assert!(
            outcome.status == 3 && outcome.errors.contains("--allow"),
            "{command} {path}: {}",
            outcome.errors
        );
        assert_eq!(std::fs::read(game.path("private/a.dba")).unwrap(), b"print 1");
        assert_eq!(game.path("private").read_dir().unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere_outside() {
    for source in ["open to read 1,\"window\"", "make file \"window\"", "open to write 1,\"dangling\""] {
        let game = confined(source);
        assert_eq!(game.sombre("run game --headless").status, 3, "{source}");
        assert!(
            !game.path("new.txt").exists() && std::fs::read(game.path("secret.txt")).unwrap() == b"secret"
        );
    }
}

#[test]
fn the_user_can_allow_a_folder() {
    let game = confined(
        "print file exist(\"../secret.txt\")\nopen to read 1,\"../private/a.dba\" : read string 1,s$ : print s$",
    );
    assert_eq!(game.sombre("run game --headless --allow private").lines, ["1", "print 1"]);
}

#[test]
fn sources_are_confined_too() {
    let game = confined("#include \"..\\private\\a.dba\"").with("other/p.dbpro", "main=../private/a.dba");
    for program in ["game", "other"] {
        let outcome = game.sombre(&format!("run {program} --headless"));
        assert!(outcome.status == 1 && outcome.errors.contains("--allow"), "{}", outcome.errors);
        assert_eq!(game.sombre(&format!("run {program} --headless --allow private")).lines, ["1"]);
    }
}

#[test]
fn a_program_cannot_delete_its_whole_folder_or_start_another() {
    assert_eq!(confined("delete directory \".\"").sombre("run game --headless").status, 3);
    assert!(
        confined("execute file \"other\",\"\",\"\"")
            .sombre("run game --headless")
            .errors
            .contains("--allow-run")
    );
}

#[cfg(unix)]
#[test]
fn a_program_among_the_downloads_gets_a_data_folder() {
    let source = "delete file \"letter.txt\" : print file exist(\"save\") : make file \"save\"";
    let game = Game::new("").with("home/Downloads/p.dba", source).with("home/Downloads/letter.txt", "dear");
    assert_eq!(
        ["0", "1"].map(|_| game.sombre("run home/Downloads/p.dba --headless").lines.concat()),
        ["0", "1"]
    );
    assert!(game.path("home/Downloads/letter.txt").exists() && !game.path("home/Downloads/save").exists());
}

#[test]
fn nothing_written_is_lost_in_silence() {
    let game = Game::new("open to write 1,\"log\"\nwrite string 1,\"kept\"\nn=1/n");
    assert_eq!(game.attempt("").status, 3);
    let again = game.attempt("");
    assert!(again.errors.contains("106") && again.errors.contains("game.dba:2:"), "{}", again.errors);
    assert_eq!(std::fs::read(game.path("log")).unwrap(), b"kept\r\n");
}

/// The loop makes no call, so the program never learns of the signal.
#[cfg(unix)]
#[test]
fn an_interrupted_program_keeps_what_it_wrote() {
    use std::process::Command;
    let game = Game::new(
        "open to write 1,\"log\" : make file \"ready\" : write string 1,\"kept\"\nfor i=0 to 1 : i=0 : next",
    );
    let mut child = Command::new(env!("CARGO_BIN_EXE_sombre"))
        .args(["run", "--headless"])
        .arg(game.path("game.dba"))
        .spawn()
        .unwrap();
    while !game.path("ready").exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    child.wait().unwrap();
    assert_eq!(std::fs::read(game.path("log")).unwrap(), b"kept\r\n");
}
