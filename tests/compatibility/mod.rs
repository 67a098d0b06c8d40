//! Programs written against a release keep working, and what it saved opens. See the README here.

mod programs;
mod session;
mod variants;

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The folder of one release.
struct Release(PathBuf);

impl Release {
    fn named(version: &str) -> Self {
        Self(Path::new(env!("CARGO_MANIFEST_DIR")).join("compatibility").join(version))
    }

    /// The release whose folder holds this source file.
    fn of(file: &str) -> Self {
        Self::named(Path::new(file).parent().unwrap().file_name().unwrap().to_str().unwrap())
    }

    fn all() -> impl Iterator<Item = Self> {
        let folders = fs::read_dir(Self::named("").0).unwrap().map(|entry| entry.unwrap().path());
        folders
            .filter(|path| path.join("session.txt").exists() && !path.ends_with("next"))
            .map(Self)
    }

    /// From format 3 on, spreads come from factors in single precision, which each processor rounds in its own way.
    fn answers(&self) -> Compare {
        let name = self.0.file_name().unwrap().to_str().unwrap();
        let is_double = ["0.1.", "0.2."].iter().any(|version| name.starts_with(version));
        if is_double { EXACT } else { Compare::Values(1e-4) }
    }

    /// Whether `cargo xtask release` is making this folder now.
    fn is_freezing(&self) -> bool {
        env::var("VVRKHS_FREEZE").is_ok_and(|version| self.0.ends_with(version))
    }

    fn saved(&self) -> PathBuf {
        let saved = self.0.join("saved");
        if self.is_freezing() {
            fs::create_dir_all(&saved).unwrap();
        }
        saved
    }

    fn stored(&self, name: &str, today: &impl Serialize) -> Value {
        let path = self.saved().join(format!("{name}.json"));
        if self.is_freezing() {
            fs::write(&path, serde_json::to_string(today).unwrap() + "\n").unwrap();
        }
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
    }

    /// Checks that the release's serde form of a value reads back with nothing lost.
    fn keeps<T: Serialize + DeserializeOwned>(&self, name: &str, today: &T) {
        let stored = self.stored(name, today);
        let read = T::deserialize(&stored).expect(name);
        assert_covers(&serde_json::to_value(read).unwrap(), &stored, EXACT, name);
    }

    /// Checks that the model which the release serialised gives the answers that it gave then.
    fn keeps_answers<T: Serialize + DeserializeOwned, Answers: Serialize>(
        &self,
        name: &str,
        today: &T,
        ask: impl Fn(&T) -> vvrkhs::Result<Answers>,
    ) {
        let answers = ask(&T::deserialize(self.stored(name, today)).expect(name)).expect(name);
        let stored = self.stored(&format!("{name}-answers"), &answers);
        assert_covers(&serde_json::to_value(answers).unwrap(), &stored, self.answers(), name);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Compare {
    Names,
    /// Numbers within this tolerance, relative to 1 more than their size.
    Values(f64),
}

const EXACT: Compare = Compare::Values(1e-9);

/// Checks that `new` has all that `old` has. It may have more.
fn assert_covers(new: &Value, old: &Value, compare: Compare, place: &str) {
    match (new, old, compare) {
        (Value::Object(new), Value::Object(old), _) => {
            for (key, old) in old {
                let place = format!("{place}.{key}");
                let new = new.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                // The formula of a new fit's kernel is its own choice.
                if compare != Compare::Names || !key.ends_with("kernel") {
                    assert_covers(new, old, compare, &place);
                }
            }
        }
        // What a new fit chooses may differ, and with it all that lies deeper.
        (_, _, Compare::Names) => {}
        (Value::Array(new), Value::Array(old), _) => {
            assert_eq!(new.len(), old.len(), "{place}");
            for (index, (new, old)) in new.iter().zip(old).enumerate() {
                assert_covers(new, old, compare, &format!("{place}[{index}]"));
            }
        }
        (Value::Number(new), Value::Number(old), Compare::Values(tolerance)) => {
            let (new, old) = (new.as_f64().unwrap(), old.as_f64().unwrap());
            assert!(
                (new - old).abs() <= tolerance * (1.0 + old.abs()),
                "{place} was {old}, not {new}"
            );
        }
        _ => assert_eq!(new, old, "{place}"),
    }
}
