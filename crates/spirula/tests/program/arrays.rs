//! What `spirula run` refuses before it runs anything: damaged arrays, and counts that are too large.

use crate::Folder;

fn npy(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[track_caller]
fn refuses(name: &str, content: &[u8], cause: &str) {
    let folder = Folder::new();
    folder.write(name, content);
    folder.fails(&["run", "shader.mlir", "--buffer", &format!("0.0={name}")], &format!("'{name}': {cause}"));
}

#[test]
fn an_array_that_is_cut_anywhere_is_refused() {
    let whole = npy("{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }\n", &[0; 8]);
    for length in [0, 3, 6, 9, 30] {
        refuses("cut.npy", &whole[..length], "its header is cut short");
    }
    refuses("cut.npy", &whole[..whole.len() - 1], "its 7 bytes of data do not match");
    refuses("raw.npy", &[1; 64], "this is no NumPy array");
}

#[test]
fn a_hostile_header_is_refused() {
    let huge = "{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296), }";
    refuses("a.npy", &npy(huge, &[]), "its 0 bytes of data do not match");
    refuses("a.npy", &npy(&"[".repeat(60_000), &[]), "its header cannot be read");
    refuses("a.npy", &npy(&"-".repeat(60_000), &[]), "its header cannot be read");
    refuses("a.npy", b"\x93NUMPY\x02\x00\xFF\xFF\xFF\xFF", "its header is cut short");
}

#[test]
fn an_archive_is_refused_under_any_name() {
    let archive = [&b"PK\x03\x04"[..], &[0; 22], &[5, 0, 0, 0], b"x.npy"].concat();
    refuses("data.bin", &archive, "this is an archive");
    refuses("data.npz", b"PK", "this is an archive");
}

#[test]
fn a_count_of_workgroups_does_not_wrap() {
    Folder::new()
        .fails(&["run", "shader.mlir", "--groups", "4194304,4194304,1048576"], "workgroups are past the limit");
}
