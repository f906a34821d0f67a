# Trixie, because on Python 3.12 and later DBOS wants SQLite 3.42, which Bookworm lacks.
FROM python:3.13-slim-trixie AS build
WORKDIR /src
COPY requirements.lock ./
RUN python -m venv /opt/backline \
    && /opt/backline/bin/pip install --no-cache-dir --no-deps --require-hashes -r requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY app app
COPY migrations migrations
RUN /opt/backline/bin/pip install --no-cache-dir --no-deps --no-build-isolation .

FROM python:3.13-slim-trixie
# openssh-client has ssh-keygen, with which git signs commits.
# Debian drops superseded versions, so pinning them would break the build within weeks.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin backline \
    && install -d -o backline -g backline -m 700 /data
RUN python -c "import sqlite3; assert sqlite3.sqlite_version_info >= (3, 42)"
COPY --from=build /opt/backline /opt/backline
ENV PATH=/opt/backline/bin:$PATH BACKLINE_DATA_DIR=/data PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=60s CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=5); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
# tini reaps the helpers that git leaves behind.
ENTRYPOINT ["tini", "--"]
CMD ["backline", "serve", "--host", "0.0.0.0"]
