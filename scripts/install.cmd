@echo off
rem Installs Hearken into .venv, unless it is up to date. Usage: scripts\install [bench, train or dev]
for %%P in ("%PYTHON%" py python) do (
  %%P -c "import sys; sys.exit(sys.version_info < (3, 8))" >nul 2>&1
  if not errorlevel 1 (
    %%P "%~dp0install.py" %*
    if errorlevel 1 exit /b 1
    exit /b 0
  )
)
echo Hearken needs Python 3.11 to 3.14. Install one, or name it in PYTHON. 1>&2
exit /b 1
