import type { Patch } from "../patch.ts";

export default [
  {
    name: "vm-keeps-other-memory-accounts",
    edits: [
      ["vm/compiler.ts", "const CONSTANT_BYTES = 32;", "const CONSTANT_BYTES = 40;"],
      ["vm/machine.ts", "const CLOSURE_BYTES = 48;", "const CLOSURE_BYTES = 56;"],
    ],
  },
  {
    name: "vm-warns-in-two-lines-with-the-time",
    edits: [
      [
        "cli/command.ts",
        'report("警告: --vm は実験的です。規範となるのは tree backend です")',
        'report("[" + Date.now() + "] warning: the VM is experimental\\n  see the manual")',
      ],
    ],
  },
] satisfies Patch[];
