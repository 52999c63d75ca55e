//! Programs that talk to other machines.

use crate::programs::row::{Language, Risk, Role::*, Row, program, wrapper};

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    program("curl").operands(&[Url]).options(&[
        (Text, "-s -S -L -f -i -I -k -v -G -g -N -4 -6 -X= -A= -e= -u= -U= -m= -r= -y= -Y= -C= -z= -t= -P= -h? \
                --request= --user-agent= --referer= --user= --proxy-user= --max-time= --connect-timeout= --retry= \
                --retry-delay= --retry-max-time= --max-redirs= --max-filesize= --limit-rate= --range= --continue-at= \
                --data-raw= --form-string= --oauth2-bearer= --noproxy= --proto= --ciphers= --tls-max= --speed-limit= \
                --speed-time= --time-cond= --aws-sigv4= --keepalive-time= --parallel-max= --request-target= \
                --silent --show-error --location --fail --head --include --insecure --verbose --get --compressed \
                --netrc --parallel"),
        (Upload, "-d= -F= -H= --data= --data-binary= --data-ascii= --data-urlencode= --json= --form= --header= \
                  --proxy-header= --url-query="),
        (Read, "-T= -b= -E= --upload-file= --cookie= --cert= --key= --cacert= --capath= --netrc-file= --etag-compare="),
        (Write, "-o= -D= -c= --output= --dump-header= --cookie-jar= --trace= --trace-ascii= --stderr= --libcurl= \
                 --etag-save= --hsts= --alt-svc="),
        (Upload, "-w= --write-out="), (Saves, "-O --remote-name --remote-name-all"),
        (Url, "-x= --url= --proxy= --preproxy= --socks4= --socks4a= --socks5= --socks5-hostname= --doh-url="),
        (Runs, "-K= -Q= -J --config= --quote= --engine= --resolve= --connect-to= --unix-socket= --abstract-unix-socket= \
                --output-dir= --remote-header-name --proto-default= --variable= --expand-url= --dns-servers="),
    ]),
    program("wget").operands(&[Url]).options(&[
        (Text, "-q -c -t= -T= -w= -U= -l= -A= -R= -D= -Q= -I= -X= -n= --tries= --timeout= --wait= --user-agent= \
                --level= --accept= --reject= --domains= --header= --post-data= --body-data= --method= --user= \
                --password= --referer= --limit-rate= --progress= --quiet --spider"),
        (Write, "-O= -o= -a= --output-document= --output-file= --append-output= --save-cookies= --warc-file= \
                 --rejected-log="),
        (Change, "-P= --directory-prefix="), (Read, "--post-file= --body-file= --load-cookies= --private-key="),
        (Runs, "-e= -i= --execute= --config= --input-file= --use-askpass="),
    ]),
    wrapper("ssh", &[Text, JoinedScript]).vouches().language(Language::Sh).risk(Risk::RunsAnything).options(&[
        (Text, "-p= -l= -b= -c= -D= -e= -J= -L= -m= -O= -R= -S= -W= -w= -B= -Q="), (Read, "-i="), (Write, "-E="),
        (Runs, "-o= -F= -I="),
    ]),
    program("scp sftp").options(&[(Text, "-P= -l= -c= -J="), (Read, "-i="), (Runs, "-o= -F= -S= -D= -b=")]),
    program("rsync").options(&[
        (Text, "--exclude="), (Runs, "-e= --rsh= --rsync-path="),
        (Destroys, "--delete --del --delete-before --delete-after --delete-excluded --remove-source-files"),
    ]),
    program("nc ncat netcat").operands(&[Text]).options(&[(Runs, "-e= -c= --exec= --sh-exec= --lua-exec=")]),
    program("socat").risk(Risk::RunsAnything),
    program("ping dig nslookup host traceroute").operands(&[Text]),
];
