//! What the model is told. Nothing that a player typed goes in.

use serde_json::{Value, json};

use super::{Advantage, Job};
use crate::Key;
use crate::file::MOVE_PLACEHOLDER;

pub(super) fn messages(job: &Job) -> Value {
    let persona = &job.persona;
    let (language, examples) = language(&job.language);
    let system = format!(
        "You reword the lines of a character who is playing a board game. {persona} \
         Say the line again in {language} with a few words changed. Keep its meaning and its \
         length, keep {{move}} as it is, and answer with the new line only."
    );
    let mut messages = vec![json!({"role": "system", "content": system})];
    // Small models follow examples far better than instructions.
    // They also copy `{move}` from one, so it is shown only for a line that has it.
    let names_move = |line: &str| line.contains(MOVE_PLACEHOLDER);
    let examples = [Key::Think, Key::Crisis, Key::Blocks].into_iter().zip(examples);
    for (key, (line, reworded)) in
        examples.filter(|(_, (line, _))| names_move(&job.line) || !names_move(line))
    {
        messages.push(request(key, Some(Advantage::Even), line));
        messages.push(json!({"role": "assistant", "content": reworded}));
    }
    messages.push(request(job.key, job.advantage, &job.line));
    Value::Array(messages)
}

fn request(key: Key, advantage: Option<Advantage>, line: &str) -> Value {
    let advantage = match advantage {
        Some(Advantage::Ahead) => " You are ahead.",
        Some(Advantage::Even) => " The game is even.",
        Some(Advantage::Behind) => " You are behind.",
        None => "",
    };
    json!({"role": "user", "content": format!("Facts: {}{advantage}\nLine: {line}", fact(key))})
}

fn language(tag: &str) -> (String, &'static [(&'static str, &'static str)]) {
    match tag {
        "en" => (
            "English".into(),
            &[
                ("Let me think about this.", "Let me think this over."),
                ("Oh no! That is a strong move.", "Oh dear! That is a powerful move."),
                (
                    "I must block at {move}. That was close!",
                    "I have to block at {move}. That was a near thing!",
                ),
            ],
        ),
        "ko" => (
            "Korean".into(),
            &[
                ("생각 좀 해 볼게.", "잠깐 생각 좀 할게."),
                ("이런! 강한 수네.", "어이쿠! 정말 강한 수네."),
                ("{move}에 막아야지. 위험했다!", "위험했네! {move}에 막을게."),
            ],
        ),
        "ja" => (
            "Japanese".into(),
            &[
                ("少し考えさせて。", "ちょっと考えさせておくれ。"),
                ("しまった！強い手だね。", "おっと！なかなか強い手だね。"),
                ("{move}で止めなきゃ。危なかった！", "危ない危ない！{move}で止めるよ。"),
            ],
        ),
        _ => (format!("the language with the tag {tag}"), &[]),
    }
}

fn fact(key: Key) -> &'static str {
    match key {
        Key::WinFive => "You made five in a row.",
        Key::BlockFive => "You blocked your opponent's five.",
        Key::OpenFour => "You made a four that is open at both ends.",
        Key::DoubleThreat => "You made two threats at once.",
        Key::BlockOpenFour => "You stopped an open three from becoming an open four.",
        Key::Four => "You made a four.",
        Key::BlockFour => "You stopped your opponent from making a four.",
        Key::OpenThree => "You made an open three.",
        Key::BlockThree => "You stopped your opponent from making a three.",
        Key::Three => "You made a three.",
        Key::Develop => "You played a quiet move.",
        Key::Greet => "The game is starting.",
        Key::Win => "You won the game.",
        Key::Lose => "You lost the game.",
        Key::Draw => "The game is a draw.",
        Key::CutShort => "The game was stopped before it was played out.",
        Key::Rematch => "A rematch is starting.",
        Key::Crisis => "Your opponent made a threat.",
        Key::Think => "It is your turn.",
        Key::Swaps => "You took over your opponent's first stone.",
        Key::Opens => "You played the first stone.",
        Key::Connects => "You connected your two sides of the board.",
        Key::Blocks => "You took the point where your opponent would have won.",
        Key::SavesBridge => "You kept two of your stones connected.",
        Key::Threatens => "You are one stone from winning.",
        Key::Cuts => "You cut your opponent's stones apart.",
        Key::Joins => "You joined your stones together.",
        Key::MakesBridge => "You made a link that cannot be cut.",
        Key::Intrudes => "You played between two of your opponent's stones.",
        Key::Obstructs => "You got in your opponent's way.",
        Key::Extends => "You lengthened your chain.",
        Key::Develops => "You played on open ground.",
        Key::Puzzle => "You are setting your pupil a puzzle.",
        Key::RightMove => "Your pupil found the right move.",
        Key::WrongMove => "Your pupil tried a wrong move.",
        Key::Solved => "Your pupil solved the puzzle.",
        Key::Blunder => "Your pupil made a bad mistake.",
        Key::MissedWin => "Your pupil missed a win.",
        Key::SetsUp => "You placed stones of the opening.",
        Key::SwapsColours => "You chose to exchange colours with your opponent.",
        Key::KeepsColour => "You could have exchanged colours, and kept your own.",
        Key::Declares => "You named how many fifth moves must be offered.",
        Key::Offers => "You offered fifth moves for your opponent to pick from.",
        Key::Picks => "You picked one of the fifth moves that your opponent offered.",
    }
}
