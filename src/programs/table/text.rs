//! Programs that show, search and reshape text.

use crate::programs::row::{Language, Role::*, Row, Syntax::*, program, reader};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    reader("cat zcat bzcat xzcat", &[Read]).reports(),
    reader("base64", &[Read]).options(&[(Text, "-w= -b="), (Write, "-o= --output=")]),
    reader("rev base32 expand unexpand fold fmt pr col colrm look tsort column", &[Read]),
    reader("head", &[Read]).reports().options(&[(Text, "-n= -c= --lines= --bytes=")]),
    reader("tail", &[Read]).reports().options(&[(Text, "-n= -c= -s= --lines= --bytes= --pid= --sleep-interval=")]),
    reader("tac", &[Read]).reports().options(&[(Text, "-s= --separator=")]),
    reader("nl", &[Read]).options(&[(Text, "-b= -d= -f= -h= -i= -l= -n= -s= -v= -w=")]),
    reader("wc", &[Name]).reports().options(&[(Read, "--files0-from=")]),
    reader("cut", &[Read]).reports().options(&[
        (Text, "-b= -c= -d= -f= --bytes= --characters= --delimiter= --fields= --output-delimiter="),
    ]),
    reader("paste", &[Read]).options(&[(Text, "-d= --delimiters=")]),
    reader("join", &[Read]).options(&[(Text, "-a= -e= -j= -o= -t= -v= -1= -2=")]),
    reader("comm cmp", &[Read]).reports(),
    reader("tr seq expr basename dirname yes factor numfmt", &[Text]),
    reader("od", &[Read]).options(&[(Text, "-A= -j= -N= -S= -t= -w?")]),
    reader("hexdump hd", &[Read]).options(&[(Text, "-e= -n= -s="), (Read, "-f=")]),
    reader("strings", &[Mention]).options(&[(Text, "-n= -t= -e=")]),
    reader("xxd", &[Read, Write]).syntax(Words).closed().options(&[
        (Text, "-a -b -C -d -E -e -i -p -ps -r -u -c= -g= -l= -o= -s= -n= -plain -cols= -len= -seek= -revert"),
    ]),
    reader("md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum cksum sum shasum", &[Read]).reports(),
    reader("uniq", &[Read, Write]).reports().options(&[
        (Text, "-c -d -D -i -u -z -f= -s= -w= --skip-fields= --skip-chars= --check-chars="),
    ]),
    reader("sort gsort", &[Read]).reports().options(&[
        (Text, "-b -d -f -g -h -i -M -n -R -r -V -c -C -m -s -u -z -k= -t= -S= --key= --field-separator= --buffer-size= \
                --sort= --parallel= --batch-size="),
        (Write, "-o= --output= -T= --temporary-directory="), (Read, "--files0-from= --random-source="),
        (Runs, "--compress-program="),
    ]),
    reader("shuf", &[Read]).options(&[
        (Text, "-n= -i= --head-count= --input-range="), (Write, "-o= --output="), (Read, "--random-source="),
    ]),
    reader("tee", &[Write]).reports(),
    program("sponge").operands(&[Write]),
    reader("iconv", &[Read]).options(&[(Text, "-f= -t= --from-code= --to-code="), (Write, "-o= --output=")]),
    reader("diff", &[Read]).options(&[
        (Text, "-C= -U= -W= -F= -I= -x= -S= -D= --label= --exclude= --width= --ignore-matching-lines="),
        (Read, "-X= --exclude-from= --from-file= --to-file="),
    ]),
    reader("grep egrep fgrep rgrep ggrep zgrep", &[Code, Read]).reports().options(&[
        (Text, "-A= -B= -C= -m= -d= -D= --after-context= --before-context= --context= --max-count= --exclude= \
                --exclude-dir= --label= --binary-files= --devices= --directories= --group-separator= --color? --colour?"),
        (Code, "-e= --regexp="), (CodeFile, "-f= --file="), (Filter, "--include="), (Read, "--exclude-from="),
    ]),
    reader("rg", &[Code, Read]).reports().options(&[
        (Text, "-n -i -l -w -F -S -c -o -v -u -U -P -A= -B= -C= -m= -M= -j= -t= -T= -r= -E= -d= --after-context= \
                --before-context= --context= --max-count= --max-columns= --max-depth= --max-filesize= --threads= \
                --type= --type-not= --type-add= --replace= --encoding= --color= --colors= --sort= --sortr= --engine= \
                --pre-glob= --hidden --ignore --no-heading --line-number"),
        (Code, "-e= --regexp="), (CodeFile, "-f= --file="), (NoCode, "--files --type-list"),
        (Filter, "-g= --glob= --iglob="), (Read, "--ignore-file="), (Runs, "--pre= --hostname-bin="),
    ]),
    program("ag ack").operands(&[Code, Read]).options(&[(Text, "-A= -B= -C= -m="), (Runs, "--pager= --ackrc= --output=")]),
    reader("sed gsed", &[Code, Read]).language(Language::Sed).closed().options(&[
        (Text, "-n -E -r -s -u -z -l= --quiet --silent --regexp-extended --separate --unbuffered --null-data --posix \
                --debug --sandbox --follow-symlinks --line-length= --help --version"),
        (Code, "-e= --expression="), (CodeFile, "-f= --file="), (InPlace, "-i? --in-place?"),
    ]),
    reader("awk gawk mawk nawk", &[Code, Mention]).language(Language::Awk).syntax(OptionsFirst).closed().options(&[
        (Text, "-F= -v= --field-separator= --assign= --posix --traditional --re-interval --sandbox --help --version"),
        (Code, "-e= --source="), (CodeFile, "-f= -E= --file= --exec="), (Runs, "-i= -l= -W= --include= --load="),
    ]),
    reader("jq", &[Code, Read]).language(Language::Jq).options(&[
        (Text, "-r -c -n -s -e -S -j -R --arg== --argjson== --indent= --args --raw-output"),
        (Read, "--slurpfile== --rawfile== --argfile=="), (Runs, "-f -L= --from-file --run-tests"),
    ]),
    program("yq").operands(&[Text, Mention]).options(&[(InPlace, "-i --inplace --in-place"), (Runs, "-s= --split-exp=")]),
    program("less more").operands(&[Read]).options(&[
        (Write, "-o= -O= --log-file= --LOG-FILE="), (Runs, "-k= --lesskey-file= --lesskey-src="),
    ]),
    program("bat batcat").operands(&[Read]).options(&[(Text, "-l= -r="), (Runs, "--pager=")]),
    program("man").operands(&[Mention]).options(&[(Runs, "-P= -C= -H? --pager= --config-file= --html?")]),
];
