@echo off
rem Installs Hearken into .venv, unless it is up to date. Usage: scripts\install [bench, train or dev]
setlocal
set "runner="
if defined PYTHON call :try "%PYTHON%"
if not defined runner call :try py
if not defined runner call :try python
if not defined runner goto missing
%runner% "%~dp0install.py" %*
exit /b %errorlevel%

:missing
echo Hearken needs Python 3.11 to 3.14. Install one, or name it in PYTHON. 1>&2
exit /b 1

:try
%1 -c "import sys; sys.exit(sys.version_info < (3, 8))" >nul 2>&1
if not errorlevel 1 set runner=%1
exit /b 0
