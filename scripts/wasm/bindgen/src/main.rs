//! Writes a module's JavaScript glue, and the module that goes with it. `../build.py` runs it.

mod order;

use std::fs;
use std::path::PathBuf;

use anyhow::bail;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (input, folder, keeps_names) = match &arguments[..] {
        [input, folder] => (input, PathBuf::from(folder), false),
        [input, folder, flag] if flag == "--names" => (input, PathBuf::from(folder), true),
        _ => bail!("usage: kifune-bindgen MODULE FOLDER [--names]"),
    };
    let mut output = Bindgen::new().input_path(input).no_modules(true)?.generate_output()?;
    // The glue serves one instance. Inside a function, it can be had afresh after a trap.
    let script = output.js();
    let glue = format!("export default function (host) {{\n{script}\nreturn wasm_bindgen;\n}}\n");
    fs::write(folder.join("module.js"), glue)?;
    let module = output.wasm_mut().emit_wasm();
    let module = if keeps_names { module } else { order::by_name(&module)? };
    Ok(fs::write(folder.join("kifune.wasm"), module)?)
}
