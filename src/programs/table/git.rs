//! Git and its subcommands.

use crate::programs::row::{
    Risk,
    Role::{self, *},
    Row,
    Syntax::*,
    program, reader, suite,
};

const HISTORY: &[(Role, &str)] = &[
    (
        Text,
        "-p -u -s -w -b -R -i -r -z -1 -2 -3 -4 -5 -6 -7 -8 -9 -0 -n= -S= -G= -I= -U? -M? -C? -B? --grep= --author= \
            --committer= --since= --until= --after= --before= --max-count= --skip= --date= --format? --pretty? \
            --oneline --stat? --numstat --shortstat --name-only --name-status --cached --staged --patch --follow --all \
            --graph --decorate? --no-color --color? --check --no-merges --reverse --exit-code --quiet --text \
            --word-diff? --no-ext-diff --exclude= --diff-filter= --output-indicator-new= --output-indicator-old= \
            --output-indicator-context=",
    ),
    (Write, "--output="),
    (Read, "-O="),
    (Revision, "-L="),
    (Runs, "--ext-diff"),
];

const TRANSFER: &[(Role, &str)] = &[
    (Text, "-b= -o= -j= --branch= --origin= --depth= --filter= --jobs="),
    (Runs, "--upload-pack= --exec="),
    (Destroys, "-f -p --force --prune"),
];

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    suite("git").read_only().closed().unseen("-C -P --no-pager --no-optional-locks").options(&[
        (Text, "-P -v -h --no-pager --no-optional-locks --version --help --bare --no-replace-objects --namespace= \
                --literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs"),
        (Directory, "-C= --work-tree="), (Acts, "-p --paginate --git-dir="), (Runs, "-c= --config-env= --exec-path?"),
    ]),
    reader("git/log git/show git/diff git/whatchanged git/shortlog git/rev-list git/diff-tree git/diff-index \
            git/diff-files git/range-diff git/stash/list git/stash/show git/reflog/show", &[Revision])
        .reports().options(HISTORY),
    reader("git/status git/ls-tree git/count-objects", &[Name]).reports(),
    reader("git/ls-files", &[Name]).reports().options(&[(Text, "-x= --exclude="), (Read, "-X= --exclude-from=")]),
    reader("git/rev-parse git/describe git/merge-base git/name-rev git/show-ref git/for-each-ref git/show-branch \
            git/check-ignore git/check-attr git/cherry git/version git/worktree/list git/submodule/status \
            git/remote/get-url", &[Text]).reports(),
    reader("git/cat-file", &[Revision]).options(&[(Runs, "--textconv --filters")]),
    reader("git/blame git/annotate", &[Revision]).options(&[
        (Text, "-w -e -l -s -L= -M? -C? --date="), (Read, "-S= --contents= --ignore-revs-file="), (Write, "--output="),
    ]),
    reader("git/grep", &[Code, Revision]).reports().options(&[
        (Text, "-n -i -l -w -E -F -P -c -v -I -A= -B= -C= -m= --max-depth= --threads= --or --only-matching --text"),
        (Code, "-e="), (CodeFile, "-f="), (Runs, "-O? --open-files-in-pager?"),
    ]),
    reader("git/branch", &[Acts]).reports().closed().options(&[
        (Text, "-a -r -v -i --all --remotes --verbose --show-current --sort= --format= --color? --no-color --column? \
                --no-column --abbrev?"),
        (Lists, "-l --list --contains --no-contains --merged --no-merged --points-at"),
        (Destroys, "-d -D -M -C -f --delete --force"),
    ]),
    reader("git/tag", &[Acts]).reports().closed().options(&[
        (Text, "-i --sort= --format= --column? --no-column"),
        (Lists, "-l -n? --list --contains --no-contains --merged --no-merged --points-at"),
        (Acts, "-a -m= --annotate --message="), (Destroys, "-d -f --delete --force"),
    ]),
    reader("git/config", &[Setting, Acts]).syntax(OptionsFirst).closed().options(&[
        (Text, "-z --global --system --local --worktree --show-origin --show-scope --name-only --null --bool --int \
                --type= --default="),
        (Lists, "-l --list --get --get-all --get-regexp"), (Read, "-f= --file="), (Runs, "-e --edit"),
    ]),
    suite("git/remote").read_only().reports().closed().options(&[(Text, "-v --verbose")]),
    suite("git/reflog").read_only().options(HISTORY),
    suite("git/stash").options(&[(Text, "-m= --message=")]),
    suite("git/worktree git/submodule git/bisect git/notes git/lfs git/sparse-checkout"),
    program("git/commit git/merge git/revert git/cherry-pick git/stash/push git/stash/save git/notes/add").options(&[
        (Text, "-m= --message= --author= --date="), (Read, "-F= --file="),
    ]),
    program("git/add git/stage").operands(&[Read]),
    program("git/checkout git/switch").options(&[(Text, "-b= -c="), (Destroys, "-f -B= -C= --force --discard-changes")]),
    program("git/reset").options(&[(Destroys, "--hard --merge")]),
    program("git/rm").operands(&[Remove]).risk(Risk::Deletes),
    program("git/clean git/stash/drop git/stash/clear git/reflog/expire git/reflog/delete git/worktree/remove git/gc \
             git/prune git/update-ref git/remote/remove git/remote/rm").risk(Risk::Deletes),
    program("git/clone").operands(&[Remote, Change]).options(&[
        (Text, "-b= -o= -j= --branch= --origin= --depth= --filter= --jobs= --reference= --shallow-since="),
        (Runs, "-u= -c= --upload-pack= --config= --template="),
    ]),
    program("git/fetch git/pull git/ls-remote git/submodule/add").operands(&[Remote]).options(TRANSFER),
    program("git/remote/add git/remote/set-url").operands(&[Text, Remote]).options(&[(Text, "-t= -m=")]),
    program("git/push").operands(&[Remote]).options(&[
        (Text, "-u -o= --set-upstream --push-option="), (Remote, "--repo="), (Runs, "--receive-pack= --exec="),
        (Destroys, "-f -d --force --force-with-lease? --force-if-includes --delete --mirror --prune"),
    ]),
    program("git/archive").operands(&[Revision]).options(&[(Write, "-o= --output="), (Remote, "--remote="), (Runs, "--exec=")]),
    program("git/format-patch").options(&[(Write, "-o= --output-directory= --output=")]),
    program("git/rebase").options(&[(Runs, "-x= --exec=")]),
    program("git/difftool git/mergetool").options(&[(Runs, "-x= -t= --extcmd= --tool=")]),
    program("git/bisect/run git/submodule/foreach").operands(&[JoinedScript]).syntax(OptionsFirst).risk(Risk::RunsAnything),
    program("git/filter-branch").operands(&[Hides]).syntax(Operands).risk(Risk::Deletes),
    program("git/credential git/credential-store git/credential-cache").operands(&[Dumps]),
];
