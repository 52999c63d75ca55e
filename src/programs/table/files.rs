//! Programs that list, make and remove files.

use crate::programs::row::{Risk, Role::*, Row, Syntax::*, program, reader};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    reader("ls dir vdir", &[Name]).reports().options(&[(Text, "-I= -w= -T= --ignore= --hide= --width= --sort=")]),
    reader("stat", &[Name]).options(&[(Text, "-c= --format= --printf=")]),
    reader("realpath readlink df", &[Name]).reports(),
    reader("du", &[Name]).reports().options(&[
        (Text, "-d= -B= -t= --max-depth= --exclude= --threshold="), (Read, "-X= --exclude-from= --files0-from="),
    ]),
    reader("file", &[Name]).reports().options(&[
        (Text, "-e= -F= -P="), (Read, "-f= -m= --files-from= --magic-file="), (Saves, "-C --compile"),
    ]),
    // Its values follow the whole cluster, so `-Lo 2 file` writes.
    reader("tree", &[Name]).reports().syntax(Words).closed().options(&[
        (Text, "-a -d -l -f -x -i -q -N -Q -p -u -g -s -h -D -F -v -t -c -U -r -n -C -A -S -J -X -L= -P= -I= -aL= -dL= \
                -fi -if -ad -da -ah -aF -aC -sh --dirsfirst --noreport --prune --gitignore --du --matchdirs \
                --ignore-case --filelimit= --charset= --sort= --version"),
        (Write, "-o="), (Runs, "-R"),
    ]),
    reader("find gfind", &[Name]).reports().syntax(Words).options(&[
        (Text, "-H -L -P -D= -name= -iname= -path= -ipath= -wholename= -iwholename= -regex= -iregex= -lname= -ilname= \
                -type= -xtype= -size= -perm= -user= -group= -uid= -gid= -links= -inum= -maxdepth= -mindepth= -mtime= \
                -atime= -ctime= -mmin= -amin= -cmin= -used= -newer= -anewer= -cnewer= -newermt= -newerat= -newerct= \
                -samefile= -fstype= -regextype= -context= -printf= -print -print0 -prune -o -a -not -or -and -empty \
                -depth -follow -xdev -mount -ls -quit -executable -readable -writable -daystart -nouser -nogroup"),
        (Write, "-fprint= -fprint0= -fls= -fprintf=="), (Read, "-files0-from="), (Deletes, "-delete"),
        (Executes, "-exec -ok"), (ExecutesThere, "-execdir -okdir"),
    ]),
    reader("fd fdfind", &[Text, Name]).reports().options(&[
        (Text, "-H -I -e= -t= -d= -E= -S= --extension= --type= --max-depth= --exclude= --size="),
        (Hides, "-x -X --exec --exec-batch"),
    ]),
    reader("which whereis locate", &[Text]).reports(),
    program("rm rmdir unlink shred").operands(&[Remove]).risk(Risk::Deletes),
    program("truncate").operands(&[Change]).risk(Risk::Deletes).options(&[(Text, "-s= --size=")]),
    program("dd mkfs wipefs").risk(Risk::Deletes),
    program("mkdir mkfifo").operands(&[Change]).options(&[(Text, "-m= --mode=")]),
    program("touch").operands(&[Change]).options(&[(Text, "-d= -t= --date="), (Name, "-r= --reference=")]),
    program("chmod chown chgrp").operands(&[Change]),
    program("cp ln").operands(&[Read]).last(Change).options(&[(Change, "-t= --target-directory=")]),
    program("mv").operands(&[Remove]).last(Change).options(&[(Change, "-t= --target-directory=")]),
    program("install").options(&[(Runs, "--strip-program=")]),
    program("mktemp").operands(&[Text]).reports(),
    program("split").options(&[(Runs, "--filter=")]),
    program("tar gtar bsdtar").syntax(Bundled).options(&[
        (Text, "-c -x -t -v -z -j -J -p -b= --exclude= --checkpoint? --strip-components="),
        (Mention, "-f= -T= -X= -g= --file= --files-from="), (Name, "-C= --directory="),
        (Runs, "-I= -F= --use-compress-program= --to-command= --checkpoint-action= --info-script= --new-volume-script= \
                --rsh-command= --rmt-command="),
        (Destroys, "--remove-files --delete"),
    ]),
    program("zip").options(&[(Runs, "-T --unzip-command="), (Destroys, "-m -d --move --delete")]),
];
