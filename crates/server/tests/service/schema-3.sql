PRAGMA application_id = 0x4b464e45;
PRAGMA user_version = 3;
CREATE TABLE games (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL) STRICT;
CREATE TABLE studies (
  number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, revision INTEGER NOT NULL,
  listed INTEGER NOT NULL, summary TEXT NOT NULL
) STRICT;
CREATE TABLE study_files (study TEXT PRIMARY KEY, origin TEXT NOT NULL, file BLOB NOT NULL) STRICT;
CREATE TABLE study_edits (number INTEGER PRIMARY KEY, study TEXT NOT NULL, batch TEXT NOT NULL) STRICT;
CREATE INDEX study_edits_in_order ON study_edits (study, number);
INSERT INTO studies VALUES (1, 'abc', 2, 1, '{
  "id": "abc", "revision": 2, "title": "Old", "updated_ms": 1000, "games": 1,
  "game": "gomoku", "rule": "renju", "size": 15, "moves": ["h8", "h9", "i9"]
}');
INSERT INTO study_files VALUES ('abc',
  '{"title": "Older", "game": "gomoku", "size": null, "rule": "standard", "encoding": "UTF-8"}',
  CAST('(;SZ[15];B[hh](;W[ig];B[jf])(;W[hg])(;W[aa]))' AS BLOB));
INSERT INTO study_edits VALUES
  (1, 'abc', '{"game": 0, "edits": [
    {"type": "play", "node": 4, "moves": "i9"}, {"type": "promote", "node": 6},
    {"type": "remove", "node": 5}, {"type": "comment", "node": 6, "text": "Kagetsu"},
    {"type": "add_comment", "node": 6, "text": "wins"},
    {"type": "label", "node": 6, "point": "g7", "text": "A"}
  ]}'),
  (2, 'abc', '{"game": 0, "edits": [
    {"type": "stone", "node": 3, "point": "a1", "colour": "white"},
    {"type": "to_move", "node": 7, "colour": "black"},
    {"type": "rule", "rule": "renju"}, {"type": "rename", "title": "Old"}
  ]}');
