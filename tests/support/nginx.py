"""A real nginx on loopback, with the configuration that operators are given."""

import socket
import ssl
import subprocess
from contextlib import contextmanager
from http.client import HTTPSConnection

import trustme

from tests.support.programs import PROJECT, free_port, program, wait_for

CLIENT = "127.0.0.77"  # unlike any server's address, so that a log can be searched for it
# Like Debian's, it logs all about every request, unless our file says otherwise.
MAIN = """
daemon off;
master_process off;
pid nginx.pid;
error_log main-error.log info;
events {}
http {
    access_log main-access.log;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
"""


class Nginx:
    def __init__(self, folder, prefix):
        self.program = program("nginx", "nginx", "/usr/sbin/nginx")
        self.folder, self.prefix = folder, prefix
        self.port, self.plain_port = free_port(), free_port()
        self.base_url = f"https://localhost:{self.port}{prefix}"
        folder.mkdir()
        authority, self.tls = trustme.CA(), ssl.create_default_context()
        authority.configure_trust(self.tls)
        certificate = authority.issue_cert("localhost")
        certificate.cert_chain_pems[0].write_to_path(folder / "fullchain.pem")
        certificate.private_key_pem.write_to_path(folder / "privkey.pem")

    def connection(self):
        return HTTPSConnection(
            "localhost", self.port, context=self.tls, source_address=(CLIENT, 0), timeout=30
        )

    def socket(self, port):
        return socket.create_connection(("127.0.0.1", port), 30, (CLIENT, 0))

    @property
    def access_log(self):
        return (self.folder / "wattnext.log").read_text().splitlines()

    @contextmanager
    def before(self, *ports):
        """The first of these app servers has the desk."""
        servers = [f"server 127.0.0.1:{port} max_fails=0;" for port in ports]
        text = (PROJECT / "docs/deploy/nginx.conf").read_text()
        for old, new, times in (
            ("server 127.0.0.1:8000 max_fails=0;", " ".join(servers), 1),
            ("127.0.0.1:8000;", f"127.0.0.1:{ports[0]};", 1),
            ("listen 80 ", f"listen 127.0.0.1:{self.plain_port} ", 1),
            ("listen 443 ", f"listen 127.0.0.1:{self.port} ", 1),
            ("[::]:80 ", f"127.0.0.2:{self.plain_port} ", 1),
            ("[::]:443 ", f"127.0.0.2:{self.port} ", 1),
            ("/etc/letsencrypt/live/study.example.org", self.folder, -1),
            ("/var/log/nginx", self.folder, -1),
            ("/var/www/html", self.folder, -1),
            ("study.example.org", "localhost", -1),
            ("location / {\n        proxy", f"location {self.prefix}/ {{ proxy", 1),
            ("location /desk", f"location {self.prefix}/desk", 1),
        ):
            assert old in text
            text = text.replace(old, str(new), times)
        (self.folder / "site.conf").write_text(text)
        (self.folder / "nginx.conf").write_text(MAIN)
        process = subprocess.Popen(
            [self.program, "-p", self.folder, "-c", "nginx.conf", "-e", "main-error.log"]
        )
        try:
            wait_for(lambda: (self.folder / "nginx.pid").exists() or process.poll() is not None)
            assert process.poll() is None
            yield
        finally:
            process.terminate()
            process.wait(30)
