FROM base
RUN pip install torch==2.11.0+rocm7.14.0
