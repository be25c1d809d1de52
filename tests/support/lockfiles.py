"""The same packages in each lockfile format. A package is (name, version, hash, host)."""

import json

HOST = "packages.corp.test"


def package(name="alpha", version="1.0.0", digest="a", host=HOST):
    return name, version, digest * 64, host


def _tarball(name, version, host):
    return f"https://{host}/{name}/-/{name}-{version}.tgz"


def _npm_entries(packages, prefix):
    return {
        prefix + n: {"version": v, "resolved": _tarball(n, v, host), **({"integrity": f"sha512-{h}"} if h else {})}
        for n, v, h, host in packages
    }


def _text(header, entry, hashed):
    def write(packages):
        return header + "".join(
            entry.format(n=n, v=v, host=host, url=_tarball(n, v, host), h=hashed.format(h=h, n=n, v=v) if h else "")
            for n, v, h, host in packages
        )

    return write


def _json(build):
    return lambda packages: json.dumps(build(packages), indent=2)


WRITERS = {
    "package-lock.json": _json(lambda ps: {"lockfileVersion": 3, "packages": _npm_entries(ps, "node_modules/")}),
    "npm-shrinkwrap.json": _json(lambda ps: {"lockfileVersion": 1, "dependencies": _npm_entries(ps, "")}),
    "yarn.lock": _text(
        "# yarn lockfile v1\n", '\n{n}@^{v}:\n  version "{v}"\n  resolved "{url}"\n{h}', "  integrity sha512-{h}\n"
    ),
    "berry/yarn.lock": _text(
        "__metadata:\n  version: 8\n  cacheKey: 10\n",
        '\n"{n}@npm:^{v}":\n  version: {v}\n  resolution: "{n}@npm:{v}::__archiveUrl={url}"\n{h}',
        "  checksum: 10/{h}\n",
    ),
    "pnpm-lock.yaml": _text(
        "lockfileVersion: '9.0'\n\npackages:\n",
        "\n  {n}@{v}:\n    resolution: {{{h}tarball: {url}}}\n",
        "integrity: sha512-{h}, ",
    ),
    "bun.lock": _json(
        lambda ps: {"packages": {n: [f"{n}@{v}", _tarball(n, v, o), {}, h and f"sha512-{h}"] for n, v, h, o in ps}}
    ),
    "uv.lock": _text(
        "version = 1\n",
        '\n[[package]]\nname = "{n}"\nversion = "{v}"\nsource = {{ registry = "https://' + HOST + '/simple" }}\n'
        'wheels = [{{ url = "https://{host}/{n}-{v}-py3-none-any.whl"{h} }}]\n',
        ', hash = "sha256:{h}"',
    ),
    "poetry.lock": _text(
        "# poetry\n",
        '\n[[package]]\nname = "{n}"\nversion = "{v}"\nfiles = [{h}]\n\n[package.source]\nurl = "https://{host}/simple"\n',
        '{{file = "{n}-{v}.tar.gz", hash = "sha256:{h}"}}',
    ),
    "pdm.lock": _text(
        "# pdm\n",
        '\n[[package]]\nname = "{n}"\nversion = "{v}"\nfiles = [{{url = "https://{host}/{n}-{v}.tar.gz"{h}}}]\n',
        ', hash = "sha256:{h}"',
    ),
    "pylock.toml": _text(
        'lock-version = "1.0"\n',
        '\n[[packages]]\nname = "{n}"\nversion = "{v}"\nsdist = {{url = "https://{host}/{n}-{v}.tar.gz"{h}}}\n',
        ', hashes = {{sha256 = "{h}"}}',
    ),
    "Pipfile.lock": _json(
        lambda ps: {
            "_meta": {"sources": [{"name": host, "url": f"https://{host}/simple"} for *_, host in ps]},
            "default": {n: {"version": f"=={v}", "index": o, "hashes": [f"sha256:{h}"] * bool(h)} for n, v, h, o in ps},
        }
    ),
    "requirements.txt": _text("", "-f https://{host}/wheels\n{n}=={v}{h}\n", " \\\n    --hash=sha256:{h}"),
    "Cargo.lock": _text(
        "version = 4\n",
        '\n[[package]]\nname = "{n}"\nversion = "{v}"\nsource = "sparse+https://{host}/"\n{h}',
        'checksum = "{h}"\n',
    ),
    "Gemfile.lock": _text(
        "", "GEM\n  remote: https://{host}/\n  specs:\n    {n} ({v})\n\n{h}", "CHECKSUMS\n  {n} ({v}) sha256={h}\n\n"
    ),
    "composer.lock": _json(
        lambda ps: {
            "packages": [
                {"name": n, "version": v, "dist": {"url": f"https://{o}/{n}", "shasum": h}} for n, v, h, o in ps
            ]
        }
    ),
}

# One file of each format that has no writer above.
MANIFESTS = {
    "go.sum": "m.test/a v1.0.0 h1:A=\nm.test/a v1.0.0/go.mod h1:B=\n",
    "go.mod": "module m.test/app\ngo 1.22\nrequire (\n\tm.test/a v1.0.0 // indirect\n)\nreplace m.test/a => ../a\n",
    "Gemfile": f'source "https://{HOST}"\ngem "a", "~> 1.0"\ngit "https://{HOST}/r.git" do\n  gem "b"\nend\n'
    'gem "c", github: "team/c", ref: "abcdef1"\n',
    "package.json": '{"name": "app", "dependencies": {"a": "^1.0.0", "b": "npm:c@1", "d": "team/d#main"},\n'
    '"overrides": {"a": {".": "1", "e": "2"}}, "packageManager": "yarn@4.0.0"}',
    "pyproject.toml": f'[project]\nname = "app"\ndependencies = ["a[x]>=1", "b @ git+https://{HOST}/b.git@v1"]\n'
    f'[tool.uv.sources]\na = {{git = "https://{HOST}/a", tag = "v1"}}\n[[tool.uv.index]]\nurl = "https://{HOST}"\n',
    "Cargo.toml": f'[package]\nname = "app"\n[dependencies]\na = "1"\nb = {{package = "c", git = "https://{HOST}/c"}}\n',
    "composer.json": f'{{"require": {{"t/a": "^1"}}, "repositories": [{{"type": "vcs", "url": "https://{HOST}/a"}}]}}',
    "constraints.txt": f"-i https://{HOST}/simple\n-e git+https://{HOST}/a.git@v1#egg=a\nb==1;os_name=='a'\n-r c.txt\n",
    ".npmrc": f"registry=https://{HOST}/\n@team:registry = https://{HOST}/team\nstrict-ssl=true\n",
    "pom.xml": f"<project><repositories><repository><url>https://{HOST}</url></repository></repositories></project>",
    "build.gradle": f'repositories {{\n  maven {{ url = uri("https://{HOST}") }}\n}}\n',
}
