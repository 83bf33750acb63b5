//! Which files of a crate use items of which others. A name is followed through re-exports and
//! globs to the file that defines it. Methods are not followed, and unit tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::tokens::{is_word, tokens};

/// The text of each file, by its path below `src`.
pub type Sources = BTreeMap<PathBuf, String>;
/// The files that each file uses, with one of the names that it takes from each.
pub type Imports = BTreeMap<PathBuf, BTreeMap<PathBuf, String>>;

const DEFINERS: [&str; 8] = ["const", "enum", "fn", "static", "struct", "trait", "type", "union"];

pub fn imports(sources: &Sources) -> Imports {
    let mut tree = Tree { sources, modules: Vec::new() };
    tree.load(Path::new("lib.rs"), 0, Path::new(""));
    let mut imports = Imports::new();
    for (id, module) in tree.modules.iter().enumerate() {
        let used = imports.entry(module.file.clone()).or_default();
        for path in &module.paths {
            let Some(Target::Item(home)) = tree.resolve(id, path, false, &mut Vec::new()) else {
                continue;
            };
            if !tree.are_one(id, home) {
                used.insert(tree.modules[home].file.clone(), path.join("::"));
            }
        }
    }
    imports
}

#[derive(Default)]
struct Module<'a> {
    file: PathBuf,
    parent: usize,
    children: BTreeMap<&'a str, Target>,
    items: BTreeSet<&'a str>,
    /// What `use` brings in, by its name here, which is `*` for a glob.
    uses: Vec<(&'a str, Vec<&'a str>)>,
    /// Every path and bare name in it.
    paths: BTreeSet<Vec<&'a str>>,
}

#[derive(Clone, Copy)]
enum Target {
    Module(usize),
    /// An item of this module.
    Item(usize),
    /// Another crate, or a unit test.
    Outside,
}

struct Tree<'a> {
    sources: &'a Sources,
    modules: Vec<Module<'a>>,
}

impl<'a> Tree<'a> {
    fn load(&mut self, file: &Path, parent: usize, folder: &Path) -> usize {
        let text = self.sources.get(file).unwrap_or_else(|| panic!("no {}", file.display()));
        self.read(&tokens(text), file, parent, [folder, file.parent().unwrap()])
    }

    /// `folders` are where a child's file is: without a `#[path]`, and with one.
    fn read(&mut self, code: &[&'a str], file: &Path, parent: usize, folders: [&Path; 2]) -> usize {
        let id = self.modules.len();
        self.modules.push(Module { file: file.to_owned(), parent, ..Module::default() });
        let (mut at, mut body_end, mut path, mut is_test) = (0, 0, None, false);
        while at < code.len() {
            let (module, before) = (&mut self.modules[id], code[at.saturating_sub(1)]);
            let mut length = 1;
            match code[at..] {
                ["#", "[", "path", "=", text, ..] => path = Some(text.trim_matches('"')),
                ["#", "[", "cfg", "(", "test", ")", ..] => is_test = true,
                ["mod", name, opener, ..] if is_word(name) => {
                    length = if opener == "{" { 2 + block_length(&code[at + 2..]) } else { 2 };
                    let folder = path.map_or(folders[0].join(name), |path| folders[1].join(path));
                    let folder: PathBuf = folder.components().collect();
                    let child = if is_test {
                        Target::Outside
                    } else if opener == "{" {
                        Target::Module(self.read(
                            &code[at + 3..at + length - 1],
                            file,
                            id,
                            [&folder; 2],
                        ))
                    } else if path.is_some() {
                        Target::Module(self.load(&folder, id, folder.parent().unwrap()))
                    } else {
                        let flat = folder.with_extension("rs");
                        let file = if self.sources.contains_key(&flat) {
                            flat
                        } else {
                            folder.join("mod.rs")
                        };
                        Target::Module(self.load(&file, id, &folder))
                    };
                    self.modules[id].children.insert(name, child);
                    (path, is_test) = (None, false);
                }
                ["use", next, ..] if next != "<" => {
                    length = code[at..].iter().position(|&token| token == ";").unwrap();
                    let uses = flatten(&code[at + 1..=at + length]);
                    module.paths.extend(uses.iter().map(|(_, path)| path.clone()));
                    module.uses.extend(uses);
                }
                [";", ..] => is_test = false,
                ["{", ..] => {
                    is_test = false;
                    // What a macro is given may be items of the module.
                    if before != "!" {
                        body_end = body_end.max(at + block_length(&code[at..]));
                    }
                }
                [word, name, ..] if DEFINERS.contains(&word) && !DEFINERS.contains(&name) => {
                    if at >= body_end && !["'", "<", ",", "*"].contains(&before) {
                        module.items.insert(name);
                    }
                    length = 2;
                }
                [word, ..] if is_word(word) && ![".", "::"].contains(&before) => {
                    while matches!(code[at + length..], ["::", next, ..] if is_word(next)) {
                        length += 2;
                    }
                    module.paths.insert(code[at..at + length].iter().step_by(2).copied().collect());
                }
                _ => {}
            }
            at += length;
        }
        id
    }

    /// `goes_on` is whether more segments follow, since a module and a function may share a name.
    fn resolve(
        &self,
        from: usize,
        path: &[&'a str],
        goes_on: bool,
        asked: &mut Vec<(usize, &'a str, bool)>,
    ) -> Option<Target> {
        let mut target = Target::Module(from);
        for (index, &name) in path.iter().enumerate() {
            let Target::Module(id) = target else { break };
            target = match name {
                "crate" => Target::Module(0),
                "super" => Target::Module(self.modules[id].parent),
                "self" | "*" => target,
                // What a module has but does not show comes from a macro that it calls.
                _ => self
                    .find(id, name, goes_on || index + 1 < path.len(), asked)
                    .or((index > 0).then_some(Target::Item(id)))?,
            };
        }
        Some(target)
    }

    /// `asked` holds the look-ups under way, since globs may lead back to where they began.
    fn find(
        &self,
        id: usize,
        name: &'a str,
        goes_on: bool,
        asked: &mut Vec<(usize, &'a str, bool)>,
    ) -> Option<Target> {
        if asked.contains(&(id, name, goes_on)) {
            return None;
        }
        asked.push((id, name, goes_on));
        let module = &self.modules[id];
        let uses =
            |alias| module.uses.iter().filter(move |used| used.0 == alias).map(|used| &used.1);
        let child = module.children.get(name).copied();
        let found = (child.filter(|_| goes_on))
            .or(module.items.contains(name).then_some(Target::Item(id)))
            .or_else(|| {
                let path = uses(name).next()?;
                Some(self.resolve(id, path, goes_on, asked).unwrap_or(Target::Outside))
            })
            .or(child)
            .or_else(|| {
                uses("*").find_map(|path| match self.resolve(id, path, true, asked)? {
                    Target::Module(other) => self.find(other, name, goes_on, asked),
                    _ => None,
                })
            });
        asked.pop();
        found
    }

    /// The files that are compiled once for each width, and the modules that give them their width,
    /// share one namespace by design: they count as one file where they belong to one such module.
    fn are_one(&self, a: usize, b: usize) -> bool {
        self.modules[a].file == self.modules[b].file || self.width_module(a) == self.width_module(b)
    }

    /// The nearest module, from `id` upwards, whose file is compiled only once.
    fn width_module(&self, mut id: usize) -> usize {
        let is_a_copy = |id: usize| {
            let starts_file = |m: &&Module| m.file != self.modules[m.parent].file;
            self.modules
                .iter()
                .filter(starts_file)
                .filter(|m| m.file == self.modules[id].file)
                .count()
                > 1
        };
        while is_a_copy(id) {
            id = self.modules[id].parent;
        }
        id
    }
}

/// The number of tokens from an opening brace to its closing one.
fn block_length(code: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |&token: &&str| {
        depth += i32::from(token == "{") - i32::from(token == "}");
        depth == 0
    };
    code.iter().position(closes).unwrap() + 1
}

/// Each name that a `use` tree brings in, with its whole path.
fn flatten<'a>(tree: &[&'a str]) -> Vec<(&'a str, Vec<&'a str>)> {
    let (mut uses, mut path, mut starts, mut alias) = (Vec::new(), Vec::new(), vec![0], None);
    let mut tokens = tree.iter().copied();
    while let Some(token) = tokens.next() {
        match token {
            "::" | "$" => {}
            "as" => alias = tokens.next(),
            "{" => starts.push(path.len()),
            "," | "}" | ";" => {
                if path.len() > starts[starts.len() - 1] {
                    let last = path.iter().copied().rfind(|&name| name != "self");
                    uses.extend(alias.take().or(last).map(|name| (name, path.clone())));
                }
                if token == "}" {
                    starts.pop();
                }
                path.truncate(starts[starts.len() - 1]);
            }
            _ => path.push(token),
        }
    }
    uses
}
