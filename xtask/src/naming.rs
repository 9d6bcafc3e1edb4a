//! How the grammar's names become identifiers of the text format.

/// `FPFastMathMode` and `Sampled Image` become `fp_fast_math_mode` and `sampled_image`.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().filter(|&letter| letter != '\'').collect();
    let mut words = String::new();
    for (index, &letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |previous| letters[previous]);
        let lowercase_follows = letters.get(index + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = letter.is_ascii_uppercase()
            && (before.is_ascii_lowercase()
                || before.is_ascii_digit()
                || before.is_ascii_uppercase() && lowercase_follows);
        if starts_word {
            words.push(' ');
        }
        words.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    words.split_whitespace().collect::<Vec<_>>().join("_")
}

/// `AVG_POOL2D` becomes `AvgPool2D`. A name that has a lowercase letter stays as it is.
pub fn from_upper_case(name: &str) -> String {
    if name.contains(|letter: char| letter.is_ascii_lowercase()) {
        return name.to_owned();
    }
    let mut camel = String::new();
    let mut before = '_';
    for letter in name.chars() {
        if letter != '_' {
            camel.push(if before.is_ascii_alphabetic() { letter.to_ascii_lowercase() } else { letter });
        }
        before = letter;
    }
    camel
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_convert() {
        assert_eq!(snake_case("FPFastMathMode"), "fp_fast_math_mode");
        assert_eq!(snake_case("CacheControlLoadINTEL"), "cache_control_load_intel");
        assert_eq!(snake_case("'D~ref~'"), "d_ref");
        assert_eq!(from_upper_case("AVG_POOL2D"), "AvgPool2D");
        assert_eq!(from_upper_case("s_abs"), "s_abs");
    }
}
