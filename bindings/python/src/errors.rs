//! The library's errors as instances of `spirula.Error`.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use spirula::{Error, Input, Position};

/// The line and the column in a text, and the word in a binary.
pub fn place(position: Option<Position>) -> (Option<usize>, Option<usize>, Option<usize>) {
    match position {
        Some(Position::Text { line, column }) => (Some(line), Some(column), None),
        Some(Position::Binary { word }) => (None, None, Some(word)),
        _ => (None, None, None),
    }
}

/// One error, which prints as `text`.
fn instance<'py>(py: Python<'py>, input: Option<&Input>, error: &Error, text: &str) -> PyResult<Bound<'py, PyAny>> {
    let (fields, (line, column, word)) = (PyDict::new(py), place(error.position()));
    fields.set_item("kind", error.kind().name())?;
    fields.set_item("message", error.message())?;
    fields.set_item("file", input.map(Input::name))?;
    fields.set_item("line", line)?;
    fields.set_item("column", column)?;
    fields.set_item("word", word)?;
    py.import("spirula._errors")?.getattr("Error")?.call((text.trim_end(),), Some(&fields))
}

fn render(input: Option<&Input>, error: &Error) -> String {
    match input {
        Some(input) if error.position().is_some() => input.render(error),
        _ => format!("{error}\n"),
    }
}

/// An error that is returned, and not raised.
pub fn value<'py>(py: Python<'py>, input: Option<&Input>, error: &Error) -> PyResult<Bound<'py, PyAny>> {
    instance(py, input, error, &render(input, error))
}

/// The exception has the fields of the first error, and the text of all that came with it.
pub fn raise(input: Option<&Input>, error: &Error) -> PyErr {
    let text: String = error.all().map(|error| render(input, error)).collect();
    Python::attach(|py| instance(py, input, error, &text).map_or_else(|failure| failure, PyErr::from_value))
}

/// For an argument that is wrong whatever the module is.
pub fn wrong_argument(message: impl Into<String>) -> PyErr {
    raise(None, &Error::new(spirula::ErrorKind::Argument, message))
}
