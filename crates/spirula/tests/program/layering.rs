//! The program is a client of the library, so whatever it can do, a user's code can.

use std::path::Path;

#[test]
fn the_program_uses_only_the_public_api() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bin/spirula");
    let files: Vec<_> =
        walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|it| it.path().is_file()).collect();
    assert!(files.len() > 10);
    for path in files.iter().map(walkdir::DirEntry::path) {
        let source = std::fs::read_to_string(path).unwrap();
        let code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        for word in code.flat_map(|line| line.split(|letter: char| !letter.is_alphanumeric() && letter != '_')) {
            assert!(!word.starts_with("spirula_"), "{} uses the inner crate {word}", path.display());
            let is_drop_in = path.starts_with(root.join("verbs/drop_in"));
            assert!(word != "internal" || is_drop_in, "{} uses spirula::internal", path.display());
        }
    }
}
