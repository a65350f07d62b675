FROM python:3.12-slim

COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home glassnet
USER glassnet
WORKDIR /home/glassnet

ENV STREAMLIT_SERVER_HEADLESS=true MALLOC_ARENA_MAX=2
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8501/_stcore/health', timeout=5)"]
CMD ["glassnet", "--address", "0.0.0.0", "--port", "8501"]
