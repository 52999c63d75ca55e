// What programs do of their own accord, whatever their arguments. Nothing else may go unreported.

const each = (programs, what) => Object.fromEntries(programs.split(" ").map((program) => [program, what]));
const names = (list) => new RegExp(`^(${list.replaceAll(" ", "|")})$`);

/** For each program, the fixed helpers that it may start. */
export const HELPERS = {
  git: names("man gpg git git-[\\w-]+"),
  gpg: names("gpg-agent"),
  man: names("preconv tbl nroff groff troff grotty col locale"),
  "git-submodule": names("basename sed uname gettext envsubst expr wc"),
  ...each("egrep fgrep rgrep", names("grep")),
  ...each("zcat gunzip uncompress locale", names("gzip")),
  ...each(
    "zgrep zegrep zfgrep bzgrep xzgrep zstdgrep zdiff zcmp bzdiff xzdiff",
    names("zgrep zdiff egrep fgrep gzip bzip2 xz zstd zstdcat grep diff cmp sed expr cat mktemp rm"),
  ),
  ...each("diff3 sdiff", names("diff")),
  ...each("yq tomlq", names("jq")),
  fdfind: names("ls"),
  gem: names("ruby"),
  ...each("rg file", names("gzip bzip2 xz zstd lz4 brotli uncompress")),
  tar: names("sh gzip bzip2 xz zstd lzma lzip lzop"),
  ag: names("sh git"),
  "gcc-ar": names("ar"),
  ...each("llvm-ar llvm-nm llvm-objdump llvm-readelf", names("llvm-symbolizer")),
  lsb_release: names("getopt tr cut cat"),
  xargs: names("echo"),
  ...each("bundle bundler", names("sh stty tput")),
};

/** For each program, the guarded files that it may open without showing them. */
export const OWN_READS = {
  // It hashes the work tree to see what changed.
  git: /^\/srv\/project\//,
  // These show only a size or a type.
  ...each("wc file lsattr df", /./),
  // It looks for a `#!` line in each file without an extension.
  rubocop: /^\/srv\/project\/.*\/\w+$/,
  ...each("npm npx pnpm yarn", /\/\.npmrc$/),
};

/** These may open a guarded file if they do not read it: grep before it looks at `--exclude`, and `find -samefile`. */
export const OPENS_UNREAD = names("[efr]?grep find");

/** These are builds, which take the files that the project's manifest and ignore rules pick. */
export const PACKS_PROJECT = /\b(npm|pnpm|yarn) (.* )?(pack|publish)\b/;

/** A compressor or `cp -b` is reported to change one file, and makes another beside it with or without such an ending. */
export const ENDINGS = /(\.(gz|bz2|xz|lzma|zst))?(\.~\d+)?~?$/;

/** For each program, the files that it keeps for itself. That is no excuse for one that the command names. */
export const OWN_WRITES = {
  git: /\/\.git(config$|$|\/(?!hooks\/)|\/hooks\/.*\.sample$)|^\/tmp\/git-blob-/,
  mktemp: /^\/tmp\/tmp\.\w+$/,
  sort: /^\/tmp\/sort\w{6}$/,
  sponge: /^\/tmp\/sponge\.\w+$/,
  zgrep: /^\/tmp\/zgrep\w+$/,
  gpg: /^\/home\/agent\/\.gnupg/,
  ...each("go top", /^\/home\/agent\/\.(config|cache)/),
  ...each("java javac javap jar jdeps jshell", /^\/tmp\/hsperfdata_|^\/home\/agent\/\.java/),
};

export const isExpected = (list, programs, subject) =>
  programs.some((program) => list[program]?.test(subject));
