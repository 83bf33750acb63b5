use kinetree::lessons::cube::{Layer, Move, NotationError, Turn};
use proptest::prelude::*;

use crate::support::seeded;

fn tidy(text: &str) -> Result<String, NotationError> {
    let moves: Vec<Move> = Move::parse_sequence(text).collect::<Result<_, _>>()?;
    Ok(Move::display_sequence(&moves).to_string())
}

#[test]
fn every_move_prints_and_parses_back() {
    assert_eq!(Layer::ALL.len(), 12);
    for (&layer, letter) in Layer::ALL.iter().zip("URMLEDFSBxyz".chars()) {
        for (turn, suffix) in
            [(Turn::Clockwise, ""), (Turn::Counterclockwise, "'"), (Turn::Half, "2")]
        {
            let text = format!("{letter}{suffix}");
            assert_eq!(Move::new(layer, turn).to_string(), text);
            assert_eq!(text.parse(), Ok(Move::new(layer, turn)));
        }
    }
}

#[test]
fn loose_typing_reads_the_same() {
    for text in [
        "RU'F2x'",
        "  R \t U’\r\nF2   X‘ ",
        "\u{feff}R, U′, F2', x´",
        "(R U ') (F 2 x`)",
        "R\u{a0}U' F'2 X'",
    ] {
        assert_eq!(tidy(text).as_deref(), Ok("R U' F2 x'"), "{text:?}");
    }
    assert_eq!(tidy(" ").as_deref(), Ok(""));
}

#[test]
fn what_could_be_misread_is_refused_with_its_column() {
    let unexpected = |found, column| Err(NotationError::Unexpected { found, column });
    assert_eq!(tidy("U’ Q"), unexpected('Q', 4));
    assert_eq!(tidy("R3"), unexpected('3', 2));
    assert_eq!(tidy("R22"), unexpected('2', 3));
    assert_eq!(tidy("R''"), unexpected('\'', 3));
    assert_eq!(tidy("2R"), unexpected('2', 1));
    assert_eq!(tidy("(R U)2"), unexpected('2', 6));
    assert_eq!(tidy("(R U)'"), unexpected('\'', 6));
    assert_eq!(tidy("U r"), Err(NotationError::WideMove { column: 3 }));
    assert_eq!(tidy("U Rw'"), Err(NotationError::WideMove { column: 3 }));
    assert_eq!(Move::parse_sequence("R ? U").count(), 2);
    for text in ["", "R U"] {
        assert_eq!(text.parse::<Move>(), Err(NotationError::NotOneMove));
    }
}

#[test]
fn a_layer_prefix_is_not_read_as_a_half_turn() {
    for (text, column) in
        [("U 2R", 3), ("U' 2R'", 4), ("U\n2Rw", 3), ("U\u{a0} 2r", 4), ("x 2(R U)", 3)]
    {
        assert_eq!(tidy(text), Err(NotationError::Unexpected { found: '2', column }), "{text:?}");
    }
    for text in ["U2R", "U2 R", "U 2 R", "U'2R", "U 2, R"] {
        assert_eq!(tidy(text).as_deref(), Ok("U2 R"), "{text:?}");
    }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn any_text_is_refused_or_keeps_every_letter(
        text in prop::collection::vec(prop::sample::select(Vec::from_iter("RUMxZ'’2 (,rwé\0".chars())), 0..6),
    ) {
        let text = String::from_iter(text);
        let letters = |text: &str| text.to_uppercase().replace(|c: char| !c.is_alphabetic(), "");
        match tidy(&text) {
            Ok(printed) => assert_eq!((letters(&printed), tidy(&printed)), (letters(&text), Ok(printed))),
            Err(error) => assert!(error.to_string().contains("column")),
        }
    }
}
