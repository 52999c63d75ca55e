//! Interpreters, package managers, build tools and containers.

use crate::programs::row::{Language, Risk, Role::*, Row, Syntax::*, program, suite, wrapper};

const fn interpreter(names: &'static str) -> Row {
    program(names).syntax(OptionsFirst).language(Language::General).risk(Risk::RunsAnything)
}

#[rustfmt::skip]
pub static ROWS: &[Row] = &[
    interpreter("python pypy py").options(&[(Code, "-c="), (Text, "-m= -W= -X=")]),
    interpreter("node nodejs tsx ts-node").options(&[(Code, "-e= -p= --eval= --print="), (Mention, "-r= --require= --import=")]),
    interpreter("perl").options(&[(Code, "-e= -E="), (InPlace, "-i?"), (Text, "-M? -m? -I? -F? -C? -x? -d? -D?")]),
    interpreter("ruby").options(&[(Code, "-e="), (InPlace, "-i?"), (Text, "-r= -I= -F? -E=")]),
    interpreter("php").options(&[(Code, "-r= -R= -B= -E=")]),
    interpreter("lua luajit Rscript julia osascript expect tclsh").options(&[(Code, "-e= -c=")]),
    program("sqlite3 psql mysql gdb vim vi nvim emacs ed ex").risk(Risk::RunsAnything),
    suite("npm pnpm yarn bun").risk(Risk::RunsProject).options(&[
        (Text, "-w= -F= --workspace= --filter= --registry= --loglevel="), (Name, "-C= --prefix= --dir= --cwd="),
        (Runs, "--script-shell= --node-options= --userconfig= --globalconfig= --git="),
    ]),
    program("npm/run npm/run-script npm/test npm/t npm/start pnpm/run pnpm/test yarn/run yarn/test bun/run")
        .operands(&[Text, Mention]).risk(Risk::RunsProject)
        .options(&[(Runs, "--script-shell= --node-options= --userconfig= --globalconfig=")]),
    program("npm/install npm/i npm/add npm/ci pnpm/install pnpm/add yarn/install yarn/add bun/install bun/add \
             pip/install uv/add uv/pip/install pipx/install poetry/add cargo/install go/install go/get gem/install \
             conda/install").risk(Risk::Downloads),
    program("npm/uninstall npm/unpublish pip/uninstall uv/pip/uninstall cargo/clean docker/rm docker/rmi docker/kill \
             docker/system docker/volume/rm docker/volume/prune docker/image/rm docker/image/prune docker/container/rm \
             docker/container/prune docker/compose/down docker/compose/rm kubectl/delete terraform/destroy \
             helm/uninstall gh/repo/delete gh/release/delete aws/s3/rm aws/s3/rb").risk(Risk::Deletes),
    wrapper("npx bunx uvx npm/exec npm/x pnpm/dlx yarn/dlx pipx/run", &[Command]).vouches().risk(Risk::Downloads)
        .options(&[(Text, "-p= --package= --from= --with="), (Runs, "-c= --call=")]),
    wrapper("uv/run poetry/run pipenv/run pdm/run hatch/run conda/run bundle/exec pnpm/exec yarn/exec", &[Command])
        .vouches().risk(Risk::RunsAnything)
        .options(&[(Text, "-n= -p= --name= --with= --python= --extra= --group= --package= --project= --directory=")]),
    suite("pip uv uv/pip pipx poetry pipenv pdm hatch conda mamba gem bundle composer deno dotnet rustup terraform helm")
        .risk(Risk::RunsProject),
    suite("cargo").risk(Risk::RunsProject).options(&[(Runs, "--config= -Z="), (Text, "--color=")]),
    program("cargo/build cargo/test cargo/check cargo/run cargo/clippy cargo/bench cargo/doc").risk(Risk::RunsProject)
        .options(&[(Runs, "--config= -Z=")]),
    suite("go").risk(Risk::RunsProject),
    program("go/build go/test go/run go/vet").syntax(Words).risk(Risk::RunsProject)
        .options(&[(Runs, "-exec= -toolexec= -vettool="), (Text, "-run= -tags=")]),
    program("make gmake").operands(&[Text]).risk(Risk::RunsProject).options(&[
        (Text, "-j? -l? --environment-overrides"), (Read, "-f= --file= --makefile="), (Name, "-C= --directory="),
        (Runs, "-E= --eval="),
    ]),
    program("pytest py.test").risk(Risk::RunsProject).options(&[(Text, "-k= -m=")]),
    program("tox nox just jest vitest mocha mvn gradle gradlew rake").risk(Risk::RunsProject),
    suite("docker podman").options(&[(Text, "-H= -c= -l= --host= --context= --log-level="), (Name, "--config=")]),
    suite("docker/compose docker-compose").options(&[(Text, "-p= --project-name= --profile="), (Mention, "-f= --file= --env-file=")]),
    suite("docker/container docker/image docker/volume docker/network docker/buildx"),
    wrapper("docker/run docker/exec docker/compose/run docker/compose/exec podman/run podman/exec", &[Text, Command])
        .vouches().risk(Risk::RunsAnything).options(&[
            (Text, "-e= -p= -u= -w= --env= --publish= --user= --workdir= --name= --network= --platform="),
            (Mention, "-v= --volume= --mount= --env-file="), (Runs, "--entrypoint="),
        ]),
    suite("kubectl oc").options(&[(Text, "-n= -s= --namespace= --context= --cluster= --server="), (Runs, "--kubeconfig=")]),
    suite("gh gh/pr gh/issue gh/repo gh/run gh/release gh/workflow gh/auth").options(&[(Text, "-R= --repo=")]),
    program("gh/pr/create gh/pr/comment gh/pr/edit gh/issue/create gh/issue/comment gh/issue/edit")
        .options(&[(Text, "-t= -b= --title= --body="), (Read, "-F= --body-file=")]),
    program("gh/auth/token").operands(&[Dumps]).alone(Dumps),
    suite("aws aws/s3 aws/ec2 aws/iam gcloud az").options(&[(Text, "--profile= --region= --output= --project=")]),
    suite("svn hg"),
];
