# From the top of a clone: docker build -f deploy/Dockerfile -t pbp .

FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/pbp \
    && /opt/pbp/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]"

FROM python:3.11-slim
RUN useradd --system --uid 999 pbp && install -d -o pbp -g pbp -m 700 /data
COPY --from=build /opt/pbp /opt/pbp
ENV PATH=/opt/pbp/bin:$PATH PBP_DATA_DIR=/data
USER pbp
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["pbp"]
CMD ["serve", "--host", "0.0.0.0"]
