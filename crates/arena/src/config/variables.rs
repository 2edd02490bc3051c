use std::collections::BTreeMap;

/// The values of `${name}`.
pub struct Variables<'a>(pub &'a BTreeMap<String, String>);

impl Variables<'_> {
    /// A value is never expanded in its turn.
    pub fn expand(&self, text: &str) -> Result<String, String> {
        let mut pieces = text.split("${");
        let mut expanded = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) =
                piece.split_once('}').ok_or(format!("{text:?} lacks a closing }}"))?;
            let value = self.0.get(name);
            expanded += value.ok_or(format!("${{{name}}} has no value: add --set {name}=VALUE"))?;
            expanded += rest;
        }
        Ok(expanded)
    }
}
