//! Puts a module's functions in the order of their names, and drops the names.
//!
//! Copies of one generic function then lie within gzip's window of each other, which saves a
//! twelfth of the download.

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

struct Order {
    imports: usize,
    /// The old index of each function, in the new order. Imports keep their places.
    old: Vec<usize>,
    new: Vec<u32>,
}

pub fn by_name(bytes: &[u8]) -> anyhow::Result<Vec<u8>> {
    let (mut imports, mut names) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::ImportSection(section) => {
                for import in section.into_imports() {
                    imports += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::FunctionSection(section) => {
                names = vec![""; imports + section.count() as usize]
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(subsections) = section.as_known() else { continue };
                for subsection in subsections {
                    let Name::Function(functions) = subsection? else { continue };
                    for naming in functions {
                        let naming = naming?;
                        names[naming.index as usize] = naming.name;
                    }
                }
            }
            _ => {}
        }
    }
    let mut old = Vec::from_iter(0..names.len());
    old[imports..].sort_by_key(|&index| names[index]);
    let mut new = vec![0; old.len()];
    (0..).zip(&old).for_each(|(place, &index)| new[index] = place);
    let mut module = Module::new();
    Order { imports, old, new }.parse_core_module(&mut module, Parser::new(0), bytes)?;
    Ok(module.finish())
}

impl Order {
    /// `items` has one for each function that is no import.
    fn arranged<T: Clone>(
        &self,
        items: impl IntoIterator<Item = wasmparser::Result<T>>,
    ) -> wasmparser::Result<Vec<T>> {
        let items = items.into_iter().collect::<Result<Vec<_>, _>>()?;
        Ok(self.old[self.imports..].iter().map(|old| items[old - self.imports].clone()).collect())
    }
}

impl Reencode for Order {
    type Error = std::convert::Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.new[old as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<(), Error> {
        for type_index in self.arranged(section)? {
            functions.function(type_index);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        section: CodeSectionReader<'_>,
    ) -> Result<(), Error> {
        self.arranged(section)?
            .into_iter()
            .try_for_each(|body| self.parse_function_body(code, body))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}
