FROM python:3.11-slim-bookworm

# bubblewrap runs code submissions. Add r-base-core here to accept R as well as Python.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --requirement /tmp/requirements.txt
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source && rm -rf /tmp/source

RUN useradd --uid 10001 --create-home referee \
    && install --directory --owner referee --group referee --mode 700 /data
USER referee
WORKDIR /home/referee
ENV REFEREE_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000

CMD ["referee-server", "serve", "--host", "0.0.0.0"]
