PRAGMA application_id = 0x4b464e45;
PRAGMA user_version = 1;
CREATE TABLE games (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL) STRICT;
INSERT INTO games VALUES (1, '0123456789abcdef0123456789abcdef', '{
  "id": "0123456789abcdef0123456789abcdef", "revision": 1, "created_ms": 1000,
  "settings": {
    "game": "gomoku", "rule": "renju", "size": 15, "level": "casual", "colour": "black",
    "opening": "free", "clock": {"initial_ms": 300000, "increment_ms": 0},
    "name": "", "opponent_name": "", "language": "en", "seed": 7
  },
  "players": {
    "black": {"name": "", "engine": false, "time_ms": 300000},
    "white": {"name": "", "engine": true, "time_ms": 300000}
  },
  "moves": [{"point": "h8", "colour": "black", "reason": "develop", "stones": []}],
  "choices": [], "turn_started_ms": 2000, "result": null,
  "remarks": [{
    "ply": 0, "key": "greet", "pose": "happy", "language": "en",
    "written": "Hello.", "text": "Hello there.", "reworded": true
  }],
  "withdrawn": null, "outlook": "even", "rematch": null
}');
