//! Files and folders, on disk or in the embedded catalogue.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::{fmt, fs, io};

use super::{InputError, Location, Node};

/// What an embedded file's path starts with in messages: where it lies in the repository.
const CATALOGUE: &str = "scenarios/catalogue";
const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// A file or a folder that may or may not exist.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Source {
    Disk(PathBuf),
    /// A path from the root of the catalogue, with `/` between its parts.
    Embedded(String),
}

impl Source {
    pub fn catalogue() -> Self {
        Self::Embedded(String::new())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::Embedded(path) => Path::new(path),
        }
    }

    pub fn location(&self) -> Location {
        if let Self::Embedded(_) = self { Location::built_in(self) } else { Location::file(self) }
    }

    pub fn file_name(&self) -> Cow<'_, str> {
        self.path().file_name().unwrap_or_default().to_string_lossy()
    }

    pub fn stem(&self) -> Cow<'_, str> {
        self.path().file_stem().unwrap_or_default().to_string_lossy()
    }

    /// Whether its name ends as a YAML or JSON file's does.
    pub fn is_yaml(&self) -> bool {
        self.path().extension().is_some_and(|ending| EXTENSIONS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
    }

    pub fn parent(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.parent().map(Path::to_owned).unwrap_or_default()),
            Self::Embedded(_) => self.join(".."),
        }
    }

    pub fn join(&self, relative: &str) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(path.join(relative).components().collect()),
            Self::Embedded(path) => {
                let mut parts = Vec::new();
                for part in path.split('/').chain(relative.split('/')) {
                    match part {
                        "" | "." => {}
                        ".." => drop(parts.pop()),
                        name => parts.push(name),
                    }
                }
                Self::Embedded(parts.join("/"))
            }
        }
    }

    /// A form that is equal for two spellings of one place.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Disk(path) => Self::Disk(fs::canonicalize(or_current(path)).unwrap_or_else(|_| path.clone())),
            Self::Embedded(_) => self.clone(),
        }
    }

    pub fn is_folder(&self) -> bool {
        match self {
            Self::Disk(path) => or_current(path).is_dir(),
            Self::Embedded(path) => embedded_under(path).next().is_some(),
        }
    }

    pub fn exists(&self) -> bool {
        match self {
            Self::Disk(path) => or_current(path).exists(),
            Self::Embedded(path) => embedded(path).is_some() || self.is_folder(),
        }
    }

    pub fn bytes(&self) -> Result<Cow<'static, [u8]>, InputError> {
        let read = match self {
            Self::Disk(path) => fs::read(path).map(Cow::Owned),
            Self::Embedded(path) => embedded(path).map(Cow::Borrowed).ok_or_else(|| io::ErrorKind::NotFound.into()),
        };
        read.map_err(|error| self.location().error(format_args!("cannot read it: {error}")))
    }

    pub fn text(&self) -> Result<String, InputError> {
        decode(&self.bytes()?, &self.location())
    }

    /// The one document of a file, such as a scenario or a tool file.
    pub fn document(&self) -> Result<Node, InputError> {
        Node::document(&self.text()?, &self.location())
    }

    /// Every file in this folder and below it, sorted, but for hidden ones.
    pub fn files(&self) -> Result<Vec<Self>, InputError> {
        match self {
            Self::Embedded(path) => Ok(embedded_under(path).map(|file| Self::Embedded(file.to_owned())).collect()),
            Self::Disk(path) => {
                let mut files = Vec::new();
                walk(path, &mut Vec::new(), &mut files)?;
                Ok(files)
            }
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disk(path) => or_current(path).display().fmt(f),
            Self::Embedded(path) => write!(f, "{CATALOGUE}/{path}"),
        }
    }
}

fn or_current(path: &Path) -> &Path {
    if path.components().all(|part| part == Component::CurDir) { Path::new(".") } else { path }
}

fn embedded(path: &str) -> Option<&'static [u8]> {
    let files = reapply_scenarios::files();
    files.get(files.binary_search_by_key(&path, |(name, _)| name).ok()?).map(|(_, bytes)| *bytes)
}

fn embedded_under(folder: &str) -> impl Iterator<Item = &'static str> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    reapply_scenarios::files().iter().map(|(name, _)| *name).filter(move |name| name.starts_with(&prefix))
}

/// `above` holds the folders being walked, so that a link to one of them is not followed for ever.
fn walk(folder: &Path, above: &mut Vec<PathBuf>, files: &mut Vec<Source>) -> Result<(), InputError> {
    let unreadable = |error| Location::file(folder.display()).error(format_args!("cannot read it: {error}"));
    let real = fs::canonicalize(or_current(folder)).map_err(unreadable)?;
    if above.contains(&real) {
        return Ok(());
    }
    let entries = fs::read_dir(&real).map_err(unreadable)?.map(|entry| entry.map(|entry| entry.file_name()));
    let mut names = entries.collect::<io::Result<Vec<_>>>().map_err(unreadable)?;
    names.sort();
    above.push(real);
    for name in names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b".")) {
        let path = folder.join(name);
        if path.is_dir() {
            walk(&path, above, files)?;
        } else {
            files.push(Source::Disk(path));
        }
    }
    above.pop();
    Ok(())
}

/// The text of a file saved as UTF-8 or UTF-16, with or without a byte order mark.
pub(crate) fn decode(bytes: &[u8], file: &Location) -> Result<String, InputError> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(file.error("it is UTF-32; save it as UTF-8")),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes, file),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes, file),
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes, file),
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes, file),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).map(str::to_owned).map_err(|error| {
            let line = 1 + rest.iter().take(error.valid_up_to()).filter(|&&byte| byte == b'\n').count();
            file.on_line(line).error("this line is not valid UTF-8; save the file as UTF-8")
        }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16, file: &Location) -> Result<String, InputError> {
    let (pairs, odd) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>().ok();
    text.filter(|_| odd.is_empty()).ok_or_else(|| file.error("it starts as UTF-16 but is not; save it as UTF-8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let text = "name: café\n";
        let wide =
            |mark: &str, unit: fn(u16) -> [u8; 2]| format!("{mark}{text}").encode_utf16().flat_map(unit).collect();
        let files: [Vec<u8>; 5] = [
            format!("\u{feff}{text}").into(),
            wide("\u{feff}", u16::to_le_bytes),
            wide("\u{feff}", u16::to_be_bytes),
            wide("", u16::to_le_bytes),
            wide("", u16::to_be_bytes),
        ];
        for bytes in files {
            assert_eq!(decode(&bytes, &Location::file("a.yaml")).unwrap(), text);
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_with_its_line() {
        let error = decode(b"a: 1\nname: caf\xe9\n", &Location::file("a.yaml")).unwrap_err();
        assert_eq!(error.to_string(), "a.yaml:2: this line is not valid UTF-8; save the file as UTF-8");
    }
}
