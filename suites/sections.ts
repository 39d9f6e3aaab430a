/** Where each section that a clause cites stands upstream. */
import { LATER_SPEC, type Spec } from "../adapter/names.ts";
import type { SectionLink } from "../harness/clause.ts";

const AT_A855B07 = "https://github.com/kamonabe/Tsumugi/blob/a855b074702f916d3bc6c62952f61c63051b8108/docs";
const AT_838F970 = "https://github.com/kamonabe/Tsumugi/blob/838f970b4146b9141082786537fcd52de6be91a5/docs";

const LATER = "https://github.com/kamonabe1927/Tsumugi/blob";

/** Revision 2026-11-21 kept the headings. */
const LATER_URLS: Record<string, string> = {
  CAP: `${LATER}/02021c5bfc6eb99217b8a17148cf170439c86c61/docs/capability-model.md`,
  TM: `${LATER}/1a74803f76bc3231cce9738c80fc25e9e51c07e2/docs/threat-model.md`,
  SD: `${LATER}/05cfcb3ccb57ee70443ad5052b9661d0569eedcb/docs/semantic-decisions.md`,
};

/** The anchors are those that GitHub gives the headings. LS has no numbers, so its sections have short names. */
const DOCUMENTS: Record<string, { url: string; anchors: Record<string, string> }> = {
  CAP: {
    url: `${AT_A855B07}/capability-model.md`,
    anchors: {
      "1": "1-目的と規範範囲",
      "2": "2-phase境界と原則",
      "3": "3-共通公開型とconstructor",
      "3.1": "31-capabilitysetid-encoding",
      "4": "4-adapter-controlとerror",
      "5": "5-environment-snapshotとarguments",
      "6": "6-clock",
      "7": "7-stdin--stdout",
      "8": "8-filesystem",
      "8.1": "81-操作粒度",
      "8.2": "82-script-pathとrouting",
      "8.3": "83-portable-path-handle契約",
      "8.4": "84-operation-matrix",
      "8.5": "85-denialと存在oracle",
      "8.6": "86-filesystem-policy-encoding",
      "9": "9-processexit",
      "10": "10-moduleresolverとbounded-source",
      "11": "11-hostfunctionregistry",
      "11.1": "111-型とconstructor",
      "11.2": "112-aritycostresult",
      "11.3": "113-redactionpanic再入",
      "12": "12-capability--operation-matrix",
      "13": "13-denialerroraudit-schema",
      "14": "14-cli-profileとoption-grammar",
      "14.1": "141-共通grammar",
      "14.2": "142-safe-profile",
      "14.3": "143-legacy-profile",
      "14.4": "144-release移行",
      "15": "15-clonerevokecontext再利用",
      "16": "16-http--db--外部service",
      "17": "17-aud-049とbuiltinspec--hostfunctionregistry",
      "18": "18-実装slice",
      "19": "19-受入基準",
      "20": "20-ロードマップ監査項目との関係",
    },
  },
  TM: {
    url: `${AT_838F970}/threat-model.md`,
    anchors: {
      "1": "1-目的と適用範囲",
      "2": "2-文書間の規範関係",
      "3": "3-用語",
      "4": "4-actor",
      "5": "5-asset",
      "6": "6-trust-boundary",
      "7": "7-保証する性質",
      "8": "8-保証しない性質",
      "9": "9-責任分界",
      "10": "10-脅威一覧",
      "11": "11-phase別受入試験",
      "12": "12-既存監査項目との関係",
      "13": "13-変更管理",
    },
  },
  ACL: {
    url: "https://github.com/Cloto-dev/CPersona/blob/fc35b6c45e7164b3683a130c10c755623815fc2d/docs/ACL_DESIGN.md",
    anchors: {
      "1": "1-problem",
      "2": "2-trust-model",
      "3": "3-core-model",
      "3.1": "31-the-identity-seam-the-load-bearing-abstraction",
      "4": "4-configuration",
      "4.1": "41-two-stage-default-backward-compatibility",
      "5": "5-enforcement",
      "5.1": "51-layer-1--transport-authentication-extends-bearertokenmiddleware",
      "5.2": "52-layer-2--capability-check-at-tool-dispatch",
      "5.3": "53-error-contract",
      "5.4": "54-stdio-transport",
      "6": "6-tool-classification-and-agent-scope-resolution",
      "7": "7-failure-posture",
      "8": "8-test-strategy",
      "9": "9-decision-points-for-the-maintainer",
      "10": "10-non-goals",
    },
  },
  SD: {
    url: `${AT_838F970}/semantic-decisions.md`,
    anchors: {
      "3.3": "33-errorデータモデル",
      "3.4": "34-operation別canonical-kindmessage",
      "3.6": "36-trace規則",
      "3.7": "37-error-precedence",
      "4": "4-let再宣言のbinding-identityaud-016",
      "5.1": "51-採用判断",
      "6.3": "63-parser状態遷移",
      "6.6": "66-error--exit",
      "7": "7-repl-submission-transactionaud-024",
      "8": "8-未完結repl入力でのeofaud-033",
      "10.1": "101-採用判断",
      "11": "11-listdict-copy-on-writeaud-047",
    },
  },
  EC: {
    url: `${AT_838F970}/execution-control.md`,
    anchors: {
      "1.1": "11-phase-12先行実装との統合規則",
      "2": "2-用語と不変条件",
      "3": "3-公開データ型",
      "3.1": "31-既定値",
      "4.1": "41-課金表",
      "4.2": "42-total-fuelとslice-fuel",
      "5": "5-heap-accounting",
      "5.1": "51-論理サイズ",
      "5.2": "52-rc共有と二重計上回避",
      "5.3": "53-stringsourceimport",
      "6.1": "61-共通規則",
      "6.2": "62-blocking-host-call契約",
      "7": "7-reserve--commit--refund",
      "7.1": "71-overflow",
      "7.2": "72-複数超過の優先順位",
      "8": "8-cancellationtoken",
      "9": "9-executionhandleと状態機械",
      "9.1": "91-公開型",
      "9.2": "92-状態遷移",
      "9.3": "93-continuationへ保存するもの",
      "10": "10-contextのcommit--rollbackaud-024",
      "11": "11-pause中の不変性",
      "12": "12-engine-wide負荷制御",
      "12.1": "121-fairness",
      "13": "13-既存環境変数からの移行",
    },
  },
  DA: {
    url: `${AT_838F970}/determinism-and-audit.md`,
    anchors: {
      "2.1": "21-treeを規範backendとする",
      "3": "3-決定性の定義",
      "3.1": "31-determinisminput-tuple",
      "4.1": "41-評価順とside-effect順",
      "4.2": "42-importとsource",
      "4.4": "44-localeとunicode",
      "7.1": "71-envelope",
      "7.2": "72-event-enum",
      "7.3": "73-budgetchargedの集約",
      "8": "8-event順序と完全性",
      "9.1": "91-field-class",
      "10": "10-audit-sink契約",
      "10.1": "101-fail-closedを既定とする",
      "10.2": "102-backpressure",
      "11": "11-監査自体の予算",
      "15.3": "153-audit完全性",
    },
  },
  EMB: {
    url: `${AT_A855B07}/embedding-api.md`,
    anchors: {
      "3": "3-識別子設定構築",
      "4": "4-compileとsource-identity",
      "5": "5-linkmodule-graphlink-request",
      "5.1": "51-hashのbyte-level仕様",
      "7": "7-cancellation",
      "8.1": "81-script-catch可否",
      "11": "11-host-panicabortexit",
      "12": "12-cli-adapter",
    },
  },
  LS: {
    url: `${AT_A855B07}/language-spec.md`,
    anchors: {
      equality: "等価比較--",
      scope: "ブロックスコープ",
      closures: "クロージャ",
      names: "名前の可視性と解決時期",
      strings: "f-string文字列補間",
      errors: "エラー処理try--catch",
      builtins: "組み込み関数",
      import: "モジュール--import",
    },
  },
};

/** One link for each section of a citation such as `CAP 8.3(4), 14.3; TM 10 (TM-003)`. An unknown one gets its document's. */
export function linksOf(citation: string, spec?: Spec): SectionLink[] {
  const links = new Map<string, SectionLink>();
  let tag = "";
  for (const [, named, part = ""] of citation.matchAll(/(?:^|[,;] )([A-Z]+)? ?([\w.]+)?/g)) {
    tag = named ?? tag;
    const document = DOCUMENTS[tag];
    const [section, anchor] = [`${tag} ${part}`.trim(), document?.anchors[part]];
    const url = (spec === LATER_SPEC && LATER_URLS[tag]) || document?.url;
    if (url) links.set(section, { section, url: anchor ? `${url}#${anchor}` : url });
  }
  return [...links.values()];
}
