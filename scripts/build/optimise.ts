import binaryen from "binaryen";

/** These only word a panic's message, which nothing shows, and then trap. */
const PANICS =
  /panicking::|_failed\b|_fail(_rt)?\b|capacity_overflow|handle_(alloc_)?error|panic_\w+|bumpalo::oom/;

/** Binaryen has this, but its declarations do not. */
const { Function: functions } = binaryen as unknown as {
  Function: { setBody(func: number, body: number): void };
};

export function optimise(bytes: Uint8Array): Uint8Array {
  const { Features } = binaryen;
  const features = [
    Features.SIMD128,
    Features.BulkMemory,
    Features.BulkMemoryOpt,
    Features.SignExt,
    Features.MutableGlobals,
  ];
  features.push(Features.NontrappingFPToInt, Features.ReferenceTypes, Features.Multivalue);
  const module = binaryen.readBinary(bytes);
  module.setFeatures(features.reduce((all, one) => all | one));
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const reference = module.getFunctionByIndex(index);
    const { name, body } = binaryen.getFunctionInfo(reference);
    if (body && PANICS.test(name)) functions.setBody(reference, module.unreachable());
  }
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(1);
  // Inlining, and any order that parts similar functions, make the gzipped file larger.
  binaryen.setOneCallerInlineMaxSize(1);
  binaryen.setDebugInfo(process.argv.includes("--names"));
  module.optimize();
  module.runPasses(["reorder-functions-by-name"]);
  return module.emitBinary();
}
