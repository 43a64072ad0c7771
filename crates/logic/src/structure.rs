//! Finite relational structures.

use std::collections::{HashMap, HashSet};

use crate::{Error, is_space, lines, quoted};

const MAX_ELEMENTS: usize = 100_000;
const MAX_ENTRIES: usize = 1_000_000;

/// An element, by its place in the universe.
pub(crate) type Element = u32;

#[derive(Clone, Debug, Default)]
pub(crate) struct Relation {
    /// `None` without tuples.
    pub arity: Option<usize>,
    pub tuples: HashSet<Vec<Element>>,
}

/// A universe, and relations on it.
#[derive(Clone, Debug, Default)]
pub struct Structure {
    pub(crate) elements: Vec<String>,
    /// Under their names in lower case.
    pub(crate) relations: HashMap<String, Relation>,
}

impl Structure {
    /// Reads one tuple a line, as `EDGE a b` or `EDGE(a, b)`. A name alone declares an empty
    /// relation, and `universe: a b c` adds elements that are in no tuple.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (mut structure, mut places, mut entries) =
            (Self::default(), HashMap::<&str, _>::new(), 0);
        for (line, text) in lines(text) {
            let text = text.trim_matches(is_space);
            if text.starts_with("//") {
                continue;
            }
            let text = text.strip_suffix(").").unwrap_or(text);
            let is_set = text.to_lowercase().starts_with("universe") && text.ends_with('}');
            let is_separator =
                |c: char| is_space(c) || "(),;:\"“”".contains(c) || is_set && "={}".contains(c);
            let mut words = text.split(is_separator).filter(|word| !word.is_empty());
            let Some(name) = words.next() else { continue };
            let place = |word| -> Element {
                *places.entry(word).or_insert_with(|| {
                    structure.elements.push(String::from(word));
                    structure.elements.len() as Element - 1
                })
            };
            let tuple: Vec<Element> = words.map(place).collect();
            entries += tuple.len();
            if structure.elements.len() > MAX_ELEMENTS || entries > MAX_ENTRIES {
                return Err(Error::at(
                    line,
                    format_args!(
                        "a structure has at most {MAX_ELEMENTS} elements, named {MAX_ENTRIES} times in all"
                    ),
                ));
            }
            if name.eq_ignore_ascii_case("universe") {
                continue;
            }
            let relation = structure.relations.entry(name.to_lowercase()).or_default();
            if !tuple.is_empty() {
                let arity = *relation.arity.get_or_insert(tuple.len());
                if arity != tuple.len() {
                    return Err(Error::at(
                        line,
                        format_args!(
                            "{} has arity {arity} above, and {} here",
                            quoted(name),
                            tuple.len()
                        ),
                    ));
                }
                relation.tuples.insert(tuple);
            }
        }
        if structure.elements.is_empty() {
            return Err(Error("the structure has no elements".to_owned()));
        }
        Ok(structure)
    }
}
