FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        tesseract-ocr tesseract-ocr-eng tesseract-ocr-fra tesseract-ocr-spa apertium apertium-eng-spa \
    && rm -rf /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -rf /source \
    && useradd --create-home chainapp \
    && install --directory --owner=chainapp /data

USER chainapp
WORKDIR /data
ENV CHAINAPP_HOME=/data
# Built now, so that no container spends its first seconds on it.
RUN python -c "from chainapp.nlp.places.index import open_index; open_index()"

VOLUME /data
EXPOSE 8000
ENTRYPOINT ["chainapp"]
CMD ["serve", "--host", "0.0.0.0"]
