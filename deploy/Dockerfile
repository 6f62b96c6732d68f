FROM python:3.11-slim
# First, or pip would fetch the CUDA build.
RUN pip install --no-cache-dir torch==2.13.0 --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install --no-cache-dir /source \
 && useradd --system --create-home hearken \
 && install -d -o hearken -m 700 /data /files /models
USER hearken
ENV HEARKEN_DATA_DIR=/data HEARKEN_FILES_DIR=/files HF_HOME=/models
ENTRYPOINT ["hearken"]
CMD ["serve", "--host", "0.0.0.0"]
