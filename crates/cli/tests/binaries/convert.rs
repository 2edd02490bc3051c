use std::fs;

use serde_json::json;

use crate::{KIFUNE, run};

#[test]
fn convert_reports_losses_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let kifune = |arguments| run(KIFUNE, arguments, folder.path(), b"");
    // The name is wrong, as names often are.
    fs::write(folder.path().join("in.psq"), "(;B[hh]C[hello](;W[ig])(;W[hg]))").unwrap();
    let report = kifune("convert in.psq out.txt --json").json();
    assert_eq!(report["from"], "sgf");
    assert_eq!(report["losses"], json!({ "variations": 1, "comments": 1 }));
    kifune("convert in.psq out.txt --to sgf").assert_fails(1, "out.txt already exists");
    assert_eq!(fs::read_to_string(folder.path().join("out.txt")).unwrap(), "h8i9\n");
    assert_eq!(kifune("convert out.txt - --to offsets").stdout, "0,0, 1,1\n");
    kifune("convert in.psq out.doc").assert_fails(1, "add --to");

    fs::write(folder.path().join("cut.sgf"), "(;B[hh];W[i").unwrap();
    kifune("convert cut.sgf cut.lib").assert_fails(1, "cut.sgf: line 1, column 10");
    assert!(!folder.path().join("cut.lib").exists());
}
