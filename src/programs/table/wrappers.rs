//! Programs that run other programs.

use crate::programs::row::{
    Language, Risk,
    Role::{self, *},
    Row,
    Syntax::*,
    program, wrapper,
};

const SHELL: &[(Role, &str)] = &[
    (Text, "-e -u -x -v -l -n -f --login --norc --noprofile --noediting"),
    (Lists, "--version --help"),
    (TakesScript, "-c"),
    (ShellOption, "-o="),
    (RunsInput, "-s"),
];

const fn shell(names: &'static str, language: Language) -> Row {
    wrapper(names, &[ScriptFile, Mention])
        .options(SHELL)
        .alone(RunsInput)
        .language(language)
        .risk(Risk::RunsAnything)
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    wrapper("time", &[Command]).transparent().options(&[
        (Text, "-p -v -q -a -f= --portability --verbose --quiet --append --format="), (Write, "-o= --output="),
    ]),
    wrapper("timeout gtimeout", &[Text, Command]).transparent().options(&[
        (Text, "-k= -s= -v --kill-after= --signal= --verbose --foreground --preserve-status"), (Lists, "--help --version"),
    ]),
    wrapper("nice", &[Command]).transparent().options(&[
        (Text, "-n= --adjustment= -0 -1 -2 -3 -4 -5 -6 -7 -8 -9"), (Lists, "--help --version"),
    ]),
    wrapper("nohup", &[Command]).transparent().options(&[(Lists, "--help --version")]),
    wrapper("stdbuf", &[Command]).transparent().options(&[
        (Text, "-i= -o= -e= --input= --output= --error="), (Lists, "--help --version"),
    ]),
    wrapper("env", &[CommandWithVariables]).read_only().alone(Dumps).options(&[
        (Text, "-i -0 -v -u= --ignore-environment --null --debug --unset="), (Directory, "-C= --chdir="),
        (Hides, "-S= --split-string="), (Lists, "--help --version"),
    ]),
    wrapper("xargs gxargs", &[CommandWithInput]).read_only().reports().options(&[
        (Text, "-0 -r -t -p -x -o -d= -E= -e? -L= -l? -n= -P= -s= --null --no-run-if-empty --verbose --interactive \
                --exit --open-tty --delimiter= --eof? --max-lines? --max-args= --max-procs= --max-chars= --show-limits"),
        (Placeholder, "-I= -i? --replace?"), (Read, "-a= --arg-file="), (Hides, "--process-slot-var="),
        (Lists, "--help --version"),
    ]),
    wrapper("sudo", &[CommandWithVariables]).risk(Risk::Elevates).options(&[
        (Text, "-A -B -b -E -H -k -K -n -P -S -v -C= -g= -p= -r= -t= -T= -u= -U= --askpass --bell --background \
                --preserve-env? --set-home --reset-timestamp --remove-timestamp --non-interactive --preserve-groups \
                --stdin --validate --close-from= --group= --prompt= --role= --type= --command-timeout= --user="),
        (Directory, "-D= --chdir="), (Hides, "-s -i -e -R= --shell --login --edit --chroot="),
        (Lists, "-l -V --list --help --version"),
    ]),
    wrapper("doas", &[Command]).risk(Risk::Elevates).options(&[(Text, "-n -L -u="), (Hides, "-s")]),
    wrapper("pkexec", &[Command]).risk(Risk::Elevates).options(&[(Text, "--user= --keep-cwd")]),
    program("su runuser").operands(&[Hides]).alone(Hides).syntax(Operands).risk(Risk::Elevates),
    wrapper("watch", &[JoinedScript]).language(Language::Sh).options(&[
        (Text, "-b -c -e -g -p -t -w -d? -n= -q= --beep --color --errexit --chgexit --precise --no-title --no-wrap \
                --differences? --interval= --equexit="),
    ]),
    wrapper("setsid", &[Command]).options(&[(Text, "-c -f -w --ctty --fork --wait")]),
    wrapper("ionice", &[Command]).options(&[(Text, "-t -c= -n= --ignore --class= --classdata="), (Lists, "-p -P -u")]),
    wrapper("taskset", &[Text, Command]).options(&[(Text, "-a -c --all-tasks --cpu-list"), (Lists, "-p --pid")]),
    wrapper("chrt", &[Text, Command]).options(&[(Text, "-b -f -i -o -r -v"), (Lists, "-p -m")]),
    wrapper("flock", &[Write, Command]).options(&[
        (Text, "-s -x -u -n -o -F -w= -E= --shared --exclusive --unlock --nonblock --close --no-fork --timeout="),
    ]),
    wrapper("chroot", &[Name, Command]).alone(Hides).risk(Risk::Elevates).options(&[(Text, "--userspec= --groups=")]),
    wrapper("strace ltrace", &[Command]).options(&[(Text, "-c -f -r -t -T -e= -p= -s="), (Runs, "-o=")]),
    wrapper("unshare", &[Command]).alone(Hides).options(&[(Text, "-m -u -i -n -p -U -f -r --fork --map-root-user")]),
    wrapper("busybox toybox unbuffer chronic fakeroot caffeinate torsocks proxychains proxychains4 dbus-run-session \
             valgrind prlimit setpriv nsenter numactl systemd-run firejail bwrap", &[Command]),
    wrapper("xvfb-run", &[Command]).options(&[(Text, "-a -l -n= -s= --auto-servernum --server-num= --server-args=")]),
    program("parallel script sg at batch entr").operands(&[Hides]).alone(Hides).syntax(Operands).risk(Risk::RunsAnything),
    shell("bash rbash", Language::Bash),
    shell("sh dash ash", Language::Sh),
    shell("zsh ksh mksh fish csh tcsh pwsh powershell", Language::OtherShell),
];
