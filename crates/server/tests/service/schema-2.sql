PRAGMA application_id = 0x4b464e45;
PRAGMA user_version = 2;
CREATE TABLE games (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL) STRICT;
INSERT INTO games VALUES (1, '0123456789abcdef0123456789abcdef', '{
  "id": "0123456789abcdef0123456789abcdef", "revision": 2, "created_ms": 1000,
  "settings": {
    "game": "hex", "rule": null, "size": 11, "level": "casual", "colour": "white",
    "opening": "swap", "clock": null,
    "name": "", "opponent_name": "", "language": "en", "seed": 7
  },
  "players": {
    "black": {"name": "", "engine": true, "time_ms": null},
    "white": {"name": "", "engine": false, "time_ms": null}
  },
  "moves": [
    {"point": "c2", "colour": "black", "reason": "opens", "stones": []},
    {"point": "swap", "colour": "white", "reason": "swaps", "stones": ["c2"], "swapped_to": "b3"}
  ],
  "choices": [], "turn_started_ms": 2000, "result": null,
  "remarks": [{
    "ply": 1, "key": "opens", "pose": "idle", "language": "en",
    "written": "{move}.", "text": "c2.", "reworded": false
  }],
  "withdrawn": null, "outlook": "even", "rematch": null
}');
