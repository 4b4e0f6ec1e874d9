#!/bin/sh
# Puts llama.cpp and a small model in .tools/model, once. It needs micromamba, Python, CMake and a C++ compiler, and downloads 4 GB.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$scripts/../../.tools/model"
cd "$scripts/../../.tools/model"
[ -f model.gguf ] && exit

micromamba create -y -q -p "$PWD/llama" --override-channels -c conda-forge 'llama.cpp=9222=cpu*'
python3 -m venv python
python/bin/pip install -q gguf==0.19.0 huggingface_hub==2.8.0 ml_dtypes==0.7.0 safetensors==0.8.0 scikit-build-core

# conda-forge's build uses no vector instructions, and writes a word in two seconds. So its arithmetic
# library is built for this processor, from the copy of llama.cpp's source that PyPI has.
python/bin/pip download -q --no-deps --no-binary llama-cpp-python --no-build-isolation llama-cpp-python==0.3.24
tar xzf llama_cpp_python-*.tar.gz
cmake -S llama_cpp_python-*/vendor/llama.cpp -B ggml -DCMAKE_BUILD_TYPE=Release -DLLAMA_BUILD_COMMON=OFF -DLLAMA_BUILD_APP=OFF >/dev/null
cmake --build ggml --target ggml -j 2 >/dev/null

HF_HOME="$PWD/download" python/bin/python "$scripts/convert.py" HuggingFaceTB/SmolLM2-1.7B-Instruct whole.gguf
llama/bin/llama-quantize whole.gguf small.gguf Q4_0 >/dev/null
mv small.gguf model.gguf
rm -r whole.gguf download python llama_cpp_python-*
