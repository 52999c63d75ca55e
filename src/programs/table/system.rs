//! Programs that report on the machine.

use crate::programs::row::{Risk, Role::*, Row, program, reader, suite};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    reader("whoami id groups logname uname arch tty uptime free lscpu locale getconf cal sleep who w users pgrep \
            pidof pstree nproc", &[Text]).reports(),
    reader("printenv", &[ShownVariable]).alone(Dumps).reports(),
    reader("ps", &[ProcessFlags]).reports().options(&[(Text, "-o= -O= -p= -u= -U= -g= -G= -C= -t= --sort=")]),
    reader("date", &[DateFormat]).options(&[
        (Text, "-u -R -d= -I? --date= --iso-8601? --rfc-3339="), (Name, "-r= --reference="), (Read, "-f= --file="),
        (Acts, "-s= --set="),
    ]),
    reader("hostname", &[Acts]).reports().options(&[(Acts, "-b -F= --boot --file=")]),
    program("kill pkill killall").operands(&[Text]).risk(Risk::Deletes),
    program("shutdown reboot halt poweroff mount umount passwd useradd userdel usermod crontab").risk(Risk::Elevates),
    suite("systemctl").options(&[(Text, "-t= -p= -H= -M= -n= -o=")]),
    suite("apt apt-get").risk(Risk::Downloads).options(&[(Runs, "-o= -c= --option= --config-file=")]),
    suite("dnf yum apk brew snap").risk(Risk::Downloads),
];
