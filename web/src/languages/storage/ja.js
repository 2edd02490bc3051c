// Translated by a language model.

/** @type {typeof import("./en.js").storage} */
export const storage = {
  labels: {
    yourData: "データ",
    backupNote:
      "バックアップには対局、研究、問題の記録、定石、キャラクターが入ります。読み込むと今あるものに追加され、何も消えません。",
    exportBackup: "バックアップを書き出す",
    importBackup: "バックアップを読み込む…",
    exposed: "容量が足りないときや長く使わないとき、ブラウザーが消すことがあります。",
    protect: "保持を求める",
    reload: "再読み込み",
    loading: "エンジンを読み込み中…",
  },
  places: {
    server: "データはこのページを配信しているサーバーに保存されます。",
    browser: "データはこのブラウザーだけに保存されます。このサイトのデータを消去すると失われます。",
    nowhere:
      "このブラウザーは保存を許可していません。棋譜の画面でバックアップを書き出さないかぎり、ページを閉じるか再読み込みするとすべて失われます。",
  },
  offline: {
    unavailable: "ここではオフラインで使えません。HTTPSと、保存を許可するブラウザーが必要です。",
    preparing: "オフラインで使えるように保存しています…",
    gomoku:
      "五目並べ、連珠、カロはオフラインでも使えます。ヘックスは、オンラインで一度遊ぶか再訪したあとに使えます。",
    all: "すべてのゲームをオフラインで使えます。",
  },
  updated: "新しいバージョンの準備ができました。",
  declined:
    "ブラウザーに断られました。Kifuneをアプリとしてインストールすると認められることがあります。",
  working: "処理中…",
  exported: (name) => `${name}をブラウザーのダウンロードに送りました。`,
  refused: (name, cause) => `${name}を読み込めません: ${cause}`,
  tooLarge: "256 MiBを超えています。",
  added: (counts) => `追加または更新: ${counts}`,
  counts: {
    games: "対局",
    studies: "研究",
    puzzles: "問題",
    ratings: "レーティング",
    book_positions: "定石の局面",
    book_games: "定石の対局",
    characters: "キャラクター",
  },
  nothingNew: "追加するものはありませんでした。",
  copies: (count) => `ここにあるものと異なるため、両方を残したもの: ${count}件。`,
  ratingsLeftOut: "ここの問題レーティングにはファイルにない結果があるため、そのままにします。",
};
