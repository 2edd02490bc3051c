fn main() {
    // Cargo sees edits to the embedded files by itself, but not files added beside them.
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-changed=../../web/src");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
