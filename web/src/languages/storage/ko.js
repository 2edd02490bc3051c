// Translated by a language model.

/** @type {typeof import("./en.js").storage} */
export const storage = {
  labels: {
    yourData: "내 데이터",
    backupNote:
      "백업에는 대국, 연구, 문제 기록, 정석 사전, 캐릭터가 담깁니다. 가져오면 지금 있는 것에 더해질 뿐 아무것도 지워지지 않습니다.",
    exportBackup: "백업 내보내기",
    importBackup: "백업 가져오기…",
    exposed: "공간이 부족하거나 오래 쓰지 않으면 브라우저가 지울 수 있습니다.",
    protect: "보존 요청",
    reload: "새로고침",
    loading: "엔진을 불러오는 중…",
  },
  places: {
    server: "데이터는 이 페이지를 제공하는 서버에 저장됩니다.",
    browser: "데이터는 이 브라우저에만 저장됩니다. 이 사이트의 데이터를 지우면 함께 사라집니다.",
    nowhere:
      "이 브라우저가 저장을 허용하지 않습니다. 기보 화면에서 백업을 내보내지 않으면 페이지를 닫거나 새로고침할 때 모두 사라집니다.",
  },
  offline: {
    unavailable:
      "여기서는 오프라인으로 쓸 수 없습니다. HTTPS와 저장을 허용하는 브라우저가 필요합니다.",
    preparing: "오프라인에서 쓸 수 있도록 저장하는 중…",
    gomoku:
      "오목, 렌주, 카로는 오프라인에서도 됩니다. 헥스는 온라인에서 한 번 두거나 다시 방문한 뒤부터 됩니다.",
    all: "모든 게임을 오프라인에서 할 수 있습니다.",
  },
  updated: "새 버전이 준비되었습니다.",
  declined: "브라우저가 거절했습니다. Kifune를 앱으로 설치하면 허용될 수 있습니다.",
  working: "처리 중…",
  exported: (name) => `브라우저의 다운로드로 보냈습니다: ${name}`,
  refused: (name, cause) => `${name} 파일을 가져올 수 없습니다: ${cause}`,
  tooLarge: "256 MiB를 넘습니다.",
  added: (counts) => `추가 또는 갱신: ${counts}`,
  counts: {
    games: "대국",
    studies: "연구",
    puzzles: "문제",
    ratings: "레이팅",
    book_positions: "정석 사전의 국면",
    book_games: "정석 사전의 대국",
    characters: "캐릭터",
  },
  nothingNew: "추가할 것이 없었습니다.",
  copies: (count) => `여기 있는 것과 달라 둘 다 보관한 항목: ${count}개.`,
  ratingsLeftOut: "여기의 문제 레이팅에는 파일에 없는 결과가 있어 그대로 둡니다.",
};
