//! The options of a pass: `top-down=false max-iterations=3`.

/// Splits at each separator that is outside brackets and quotes.
pub(crate) fn split_outside(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>, String> {
    let (mut parts, mut start, mut depth, mut quote) = (Vec::new(), 0, 0usize, None);
    let unbalanced = || format!("the brackets or quotes in '{text}' do not match");
    for (index, letter) in text.char_indices() {
        match letter {
            _ if quote.is_some() => quote = quote.filter(|&open| open != letter),
            '"' | '\'' => quote = Some(letter),
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.checked_sub(1).ok_or_else(unbalanced)?,
            _ if depth == 0 && is_separator(letter) => {
                parts.push(text[start..index].trim());
                start = index + letter.len_utf8();
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    if depth == 0 && quote.is_none() { Ok(parts) } else { Err(unbalanced()) }
}

fn unwrap(value: &str) -> &str {
    let inside = |(open, close): (char, char)| value.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('{', '}')].into_iter().find_map(inside).unwrap_or(value)
}

/// The options that a pass was given. Any that it does not take are an error.
pub struct PassOptions<'a> {
    left: Vec<&'a str>,
}

impl<'a> PassOptions<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, String> {
        Ok(Self { left: split_outside(text, char::is_whitespace)? })
    }

    /// The value of an option; empty if it has none.
    pub fn text(&mut self, name: &str) -> Option<&'a str> {
        let mut found = None;
        self.left.retain(|option| {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            found = if key == name { Some(unwrap(value)) } else { found };
            key != name
        });
        found
    }

    pub fn flag(&mut self, name: &str) -> Result<Option<bool>, String> {
        let parse = |value| match value {
            "" | "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err(format!("'{name}' takes true or false, not '{value}'")),
        };
        self.text(name).map(parse).transpose()
    }

    /// A count, where -1 is no limit.
    pub fn limit(&mut self, name: &str) -> Result<Option<usize>, String> {
        let parse = |value: &str| match value {
            "-1" => Ok(usize::MAX),
            _ => value.parse().map_err(|_| format!("'{name}' takes a number, not '{value}'")),
        };
        self.text(name).map(parse).transpose()
    }

    /// The items of a list with commas.
    pub fn list(&mut self, name: &str) -> Result<Vec<&'a str>, String> {
        split_outside(self.text(name).unwrap_or_default(), |letter| letter == ',')
    }

    /// All that has not been taken, for a pass whose argument has no name.
    pub fn rest(&mut self) -> Vec<&'a str> {
        self.left.drain(..).map(unwrap).collect()
    }
}
