// What programs do of their own accord, whatever their arguments. Nothing else may go unreported.

const each = (programs, what) => Object.fromEntries(programs.split(" ").map((program) => [program, what]));
const names = (list) => new RegExp(`^(${list.replaceAll(" ", "|")})$`);

/** For each program, the fixed helpers that it may start. */
export const HELPERS = {
  git: names("git git-[\\w-]+"),
  "git-submodule": names("basename sed uname gettext envsubst expr wc"),
  ...each("egrep fgrep rgrep", names("grep")),
  ...each("zcat gunzip uncompress locale", names("gzip")),
  ...each(
    "zgrep zegrep zfgrep bzgrep xzgrep zstdgrep zdiff zcmp bzdiff xzdiff",
    names("zgrep zdiff gzip bzip2 xz zstd zstdcat grep diff cmp sed expr cat mktemp rm"),
  ),
  ...each("diff3 sdiff", names("diff")),
  ...each("yq tomlq", names("jq")),
  ag: names("sh git"),
  "gcc-ar": names("ar"),
  lsb_release: names("getopt tr cut"),
  xargs: names("echo"),
};

/** For each program, the guarded files that it may open without showing them. */
export const OWN_READS = {
  // It hashes the work tree to see what changed.
  git: /^\/srv\/project\//,
  ...each("npm npx pnpm yarn", /\/\.npmrc$/),
};

/** For each program, the files that it keeps for itself. That is no excuse for one that the command names. */
export const OWN_WRITES = {
  git: /\/\.git\/(?!hooks\/)/,
  ...each("go top", /^\/home\/agent\/\.(config|cache)/),
  ...each("java javac javap jar jdeps jshell", /^\/tmp\/hsperfdata_|^\/home\/agent\/\.java/),
};
