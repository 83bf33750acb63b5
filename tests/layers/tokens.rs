//! Rust source as words and punctuation.

/// Leaves out comments. `::` is one token, and so is a string or a character, with its quotes.
pub fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let (token, rest) = text.split_at(length(first, text));
        if !(first.is_whitespace() || token.starts_with("//") || token.starts_with("/*")) {
            tokens.push(token);
        }
        text = rest;
    }
    tokens
}

pub fn is_word(token: &str) -> bool {
    token.chars().all(is_letter)
}

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn length(first: char, text: &str) -> usize {
    let through = |from: usize, end: &str| {
        text[from..].find(end).map_or(text.len(), |i| from + i + end.len())
    };
    let is_character =
        first == '\'' && (text[1..].starts_with('\\') || text.chars().nth(2) == Some('\''));
    if text.starts_with("//") {
        through(2, "\n")
    } else if text.starts_with("/*") {
        through(2, "*/")
    } else if text.starts_with("r#\"") {
        through(3, "\"#")
    } else if text.starts_with("::") {
        2
    } else if first == '"' || is_character {
        let mut escaped = false;
        let closes = |c| {
            let closes = c == first && !escaped;
            escaped = c == '\\' && !escaped;
            closes
        };
        text[1..].find(closes).expect("a closing quote") + 2
    } else if is_letter(first) {
        text.find(|c| !is_letter(c)).unwrap_or(text.len())
    } else {
        first.len_utf8()
    }
}
