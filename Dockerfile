FROM python:3.11-slim AS build
WORKDIR /src
RUN python -m venv /opt/aftermath
COPY requirements.txt .
RUN /opt/aftermath/bin/pip install --no-cache-dir -r requirements.txt
COPY . .
RUN /opt/aftermath/bin/pip install --no-cache-dir --no-deps .

FROM python:3.11-slim
RUN useradd --system --uid 10001 aftermath && install -d -o aftermath -m 700 /data
COPY --from=build /opt/aftermath /opt/aftermath
ENV PATH=/opt/aftermath/bin:$PATH AFTERMATH_DATA=/data PYTHONUNBUFFERED=1
USER aftermath
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=15s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["aftermath", "serve", "--host", "0.0.0.0", "--port", "8000"]
