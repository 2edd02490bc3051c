//! A character's id, poses and pictures, which come from strangers.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use kifune_character::{Character, CharacterError, Game, Key};

const HEAD: &str = "version = 2\nname.en = 'Maren'\n";
const ROOT: &str = "<svg xmlns='http://www.w3.org/2000/svg'";

fn svg(content: &str) -> String {
    format!("{ROOT}>{content}</svg>")
}

/// The start of a PNG file, which is all that says its size.
fn png(side: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], &side.to_be_bytes(), &side.to_be_bytes(), &[8; 9]]
        .concat()
}

fn with_idle(picture: impl AsRef<[u8]>) -> Result<Character, CharacterError> {
    let file = format!("{HEAD}pictures.idle = 'a.svg'");
    let files = [("m.toml".into(), file.into()), ("a.svg".into(), picture.as_ref().into())];
    Character::from_files(&files.into())
}

fn parse(rest: &str) -> Result<Character, CharacterError> {
    Character::parse(format!("{HEAD}{rest}").as_bytes())
}

fn drawing(character: &Character, pose: &str) -> String {
    let data = character.pictures()[pose].strip_prefix("data:image/svg+xml;base64,").unwrap();
    String::from_utf8(STANDARD.decode(data).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused(read: Result<Character, CharacterError>, cause: &str) {
    let message = read.expect_err(cause).to_string();
    assert!(message.contains(cause), "{message:?} lacks {cause:?}");
}

#[test]
fn one_file_can_hold_its_pictures_and_name_its_poses() {
    let url = format!("data:image/png;base64,{}", STANDARD.encode(png(9)));
    let (shared, key) = (svg("<g/>"), "[keys.win]\npose = 'smug'\nen = 'Ha.'");
    let file =
        format!("[pictures]\nidle = \"{shared}\"\nsmug = \"{shared}\"\nsad = '{url}'\n{key}");
    let maren = parse(&file).unwrap();
    assert_eq!(maren.pose(Game::Gomoku, Key::Win), Some("smug"));
    assert_eq!(maren.pictures()["sad"], url);
    for pose in ["idle", "smug"] {
        let root = format!("<svg data-pose=\"{pose}\" xmlns=\"http://www.w3.org/2000/svg\">");
        assert_eq!(drawing(&maren, pose), root + "<g/></svg>");
    }
    assert_refused(parse(&file.replace("'smug'", "'smog'")), "\"smog\", which is not under");
    assert_refused(parse(&file.replace("idle =", "calm =")), "must have `idle`");
    assert_refused(parse(&file.replace("sad =", "'\"><b' =")), "must be up to 32");
    let old = format!("{HEAD}{file}").replace("version = 2", "version = 1");
    assert_refused(Character::parse(old.as_bytes()), "need `version = 2`");
    assert_eq!(parse(key).unwrap().pose(Game::Gomoku, Key::Win), Some("smug"));
}

#[test]
fn the_id_is_the_files_own_or_is_made_of_the_name() {
    let id =
        |head| Character::parse(format!("version = 2\n{head}").as_bytes()).unwrap().id().to_owned();
    assert_eq!(
        [id("name.en = ' Old Mr. Toad'"), id("id = 'k2'\nname.en = 'Kon'")],
        ["old-mr-toad", "k2"]
    );
    assert_ne!(id("name.ja = 'たぬき2'"), id("name.ja = 'きつね2'"));
    assert_refused(parse("id = '../up'"), "the id \"../up\" must be");
    assert_refused(parse(&format!("name.ko = '{}'", "가".repeat(65))), "[name] ko");
}

#[test]
fn a_drawing_as_editors_save_it_is_kept() {
    let content = "<style>.a { fill: url( '#g' ) }</style><use xlink:href='#a'/>&amp;&#xe9;\
                   <image href='data:image/png;base64,AA'/><g e:file='C:\\a.png' opacity='.5'/>";
    let file = format!(
        "\u{feff}<?xml version='1.0' encoding='iso-8859-1'?>\r\n<?xml-stylesheet href='x.css'?>\
         <!DOCTYPE svg [<!ATTLIST svg onload CDATA 'alert(1)'>]><!-- saved -->\
         {ROOT} data-pose='sad' xmlns:e='e' xmlns:xlink='x' id='\"&lt;'>{content}</svg><script/>"
    );
    let root = "<svg data-pose=\"idle\" xmlns=\"http://www.w3.org/2000/svg\" xmlns:e=\"e\" \
                xmlns:xlink=\"x\" id=\"&quot;&lt;\">";
    assert_eq!(drawing(&with_idle(file).unwrap(), "idle"), format!("{root}{content}</svg>"));
}

#[test]
fn a_drawing_may_neither_run_nor_load_anything() {
    for (content, cause) in [
        ("\n\n<script>alert(1)</script>", "[pictures] idle: a.svg: line 3: <script> is not"),
        ("<s:script xmlns:s='http://www.w3.org/2000/svg'/>", "<script>"),
        ("<foreignObject/>", "<foreignObject>"),
        ("<iframe xmlns='http://www.w3.org/1999/xhtm&#108;'/>", "HTML"),
        ("<g onClick='alert(1)'/>", "onClick is a script"),
        ("<a href='javascript:alert(1)'/>", "outside the picture"),
        ("<set attributeName='href' to='javascript:alert(1)'/>", "may not be animated"),
        ("<image x:href='https://example.org/a.png'/>", "https://example.org/a.png"),
        ("<use href='data:image/svg+xml,a'/>", "outside the picture"),
        ("<g fill='&#85;RL(//example.org/a)'/>", "outside the picture"),
        ("<style>g { fill: u<!-- -->r<![CDATA[l(a.svg)]]> }</style>", "outside the picture"),
        ("<style>&#64;import 'a.css';</style>", "@import"),
        ("<g style='fill: \\75rl(a.svg)'/>", "\\ is not allowed"),
        ("&bomb;", "well-formed"),
        ("<g>", "well-formed"),
    ] {
        assert_refused(with_idle(svg(content)), cause);
    }
    assert_refused(with_idle(format!("{ROOT} onload='alert(1)'/>")), "onload is a script");
    assert_refused(with_idle(format!("{ROOT}>")), "never closed");
    assert_refused(with_idle("<svg/>"), "xmlns");
    assert_refused(with_idle("<html><body/></html>"), "must begin with <svg");
    assert_refused(with_idle("alert(1)"), "not PNG, JPEG");
    assert_refused(with_idle(""), "not PNG, JPEG");
}

#[test]
fn sizes_are_limited() {
    assert!(with_idle(png(4_096)).unwrap().pictures()["idle"].starts_with("data:image/png;"));
    assert_refused(with_idle(png(4_097)), "4096 pixels");
    assert_refused(with_idle([png(1), vec![0; 2 << 20]].concat()), "larger than");
    let poses = |count: usize, size: usize| {
        let rows = String::from_iter((1..count).map(|n| format!("p{n} = 'a.png'\n")));
        let file = format!("{HEAD}[pictures]\nidle = 'a.png'\n{rows}");
        let picture = [png(1), vec![0; size]].concat();
        Character::from_files(&[("m.toml".into(), file.into()), ("a.png".into(), picture)].into())
    };
    assert_eq!(poses(64, 0).unwrap().pictures().len(), 64);
    assert_refused(poses(65, 0), "more than 64 poses");
    assert_refused(poses(9, 1 << 20), "come to more than");
}

#[test]
fn a_path_stays_in_the_characters_folder() {
    let home = tempfile::tempdir().unwrap();
    let (folder, secret) = (home.path().join("maren"), home.path().join("secret.png"));
    fs::create_dir_all(folder.join("art")).unwrap();
    fs::write(folder.join("art/a b.png"), png(1)).unwrap();
    fs::write(&secret, png(1)).unwrap();
    let open = |path: &str| {
        fs::write(folder.join("m.toml"), format!("{HEAD}pictures.idle = '{path}'")).unwrap();
        Character::open(&folder)
    };
    assert_eq!(
        open(".\\art\\a b.png").unwrap().pictures(),
        open("art/a b.png").unwrap().pictures()
    );
    for path in ["../secret.png", "art\\..\\..\\secret.png", "C:a.png", secret.to_str().unwrap()] {
        assert_refused(open(path), "not a file within");
    }
    assert_refused(open("https://example.org/a.png"), "is an address");
    assert_refused(open("%2e%2e/secret.png"), "without %");
    assert_refused(open("art"), "not a plain file");
    assert_refused(open("art/absent.png"), "missing: art/absent.png");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("link.png")).unwrap();
        assert_refused(open("link.png"), "leaves the character's folder");
    }
    for name in ["solo.toml", "._solo.toml"] {
        fs::write(home.path().join(name), HEAD).unwrap();
    }
    assert_eq!(
        Character::installed_in(home.path()).unwrap(),
        [folder, home.path().join("solo.toml")]
    );
}
